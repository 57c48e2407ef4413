# Sourced from the top of the repository: enters a Python environment with the generated stubs.
[ -d target/python ] || python3 -m venv target/python
. target/python/bin/activate
pip install --quiet --disable-pip-version-check --requirement system-tests/requirements.txt

export PYTHONPATH="$PWD/target/stubs"
mkdir -p "$PYTHONPATH"
python -m grpc_tools.protoc -I proto perfectplay/v1/solver.proto \
    --python_out="$PYTHONPATH" --grpc_python_out="$PYTHONPATH" \
    --mypy_out="quiet:$PYTHONPATH" --mypy_grpc_out="quiet:$PYTHONPATH"
