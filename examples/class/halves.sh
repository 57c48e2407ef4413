# A submission that guesses an even split.
read -r n _
echo $((1 << n)) $((1 << n))
