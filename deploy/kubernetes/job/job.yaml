# Grades one submission. A ConfigMap holds up to 1 MiB; mount a volume for larger sets.
apiVersion: batch/v1
kind: Job
metadata:
  name: grade
spec:
  backoffLimit: 3
  # Only status 3, a failure of the service, is worth another try.
  podFailurePolicy:
    rules:
      - action: FailJob
        onExitCodes: {operator: In, values: [1, 2]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: client
          image: perfectplay:0.3.0
          args:
            - grade
            - /batch/tests
            - --outputs=/batch/submission
            - --server=https://perfectplay-replicas:50051
            - --retry-for=60s
            - --token-file=/secrets/token/token
          # It trusts every certificate in this folder.
          env: [{name: SSL_CERT_DIR, value: /secrets/tls}]
          resources:
            requests: {cpu: "1", memory: 256Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tests, mountPath: /batch/tests, readOnly: true}
            - {name: submission, mountPath: /batch/submission, readOnly: true}
            - {name: token, mountPath: /secrets/token, readOnly: true}
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: tests, configMap: {name: tests}}
        - {name: submission, configMap: {name: submission}}
        - {name: token, secret: {secretName: perfectplay-token}}
        - name: tls
          projected:
            sources:
              - secret: {name: perfectplay-tls, items: [{key: tls.crt, path: tls.crt}]}
              # With the authority too, the Job outlasts a renewal of that certificate.
              - secret: {name: perfectplay-tls, items: [{key: ca.crt, path: ca.crt}], optional: true}
        - {name: scratch, emptyDir: {}}
