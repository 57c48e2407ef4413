# Sourced from the top of the repository: enters a Python environment that has our package and its stubs.
[ -d target/python ] || python3 -m venv target/python
. target/python/bin/activate
pip install --quiet --disable-pip-version-check --requirement system-tests/requirements.txt

python python/wheel_backend.py
export PYTHONPATH="$PWD/python"
