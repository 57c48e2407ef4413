"""The gRPC stubs, which `wheel_backend.py` generates from the proto."""
