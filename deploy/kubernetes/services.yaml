# One address for each replica. Our client uses them all.
apiVersion: v1
kind: Service
metadata:
  name: perfectplay-replicas
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: perfectplay}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9090, targetPort: metrics}
---
# One address for all. It balances connections, so each client reaches a single replica.
apiVersion: v1
kind: Service
metadata:
  name: perfectplay
spec:
  selector: {app.kubernetes.io/name: perfectplay}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
