apiVersion: apps/v1
kind: Deployment
metadata:
  name: perfectplay
spec:
  # The autoscaler sets the number of replicas.
  selector:
    matchLabels: {app.kubernetes.io/name: perfectplay}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: perfectplay}
    spec:
      automountServiceAccountToken: false
      # A Service named perfectplay would otherwise add PERFECTPLAY_* variables of its own.
      enableServiceLinks: false
      # The pause before the stop, the drain, and 5 seconds to spare.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: perfectplay}
      containers:
        - name: server
          image: perfectplay:0.3.0
          args:
            - serve
            - --workers=2
            - --table-memory=256MiB
            - --max-pile=10000
            - --drain=20s
            - --log-format=json
            - --token-file=/secrets/token/token
            - --tls-cert=/secrets/tls/tls.crt
            - --tls-key=/secrets/tls/tls.key
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9090}
          # One core for each worker; docs/service.md adds up the memory.
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 1Gi}
          # Kubernetes cannot probe gRPC through TLS.
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Lets the Services forget this pod before it refuses calls.
            preStop:
              sleep: {seconds: 5}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /secrets/token, readOnly: true}
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
      volumes:
        - {name: token, secret: {secretName: perfectplay-token}}
        - {name: tls, secret: {secretName: perfectplay-tls}}
