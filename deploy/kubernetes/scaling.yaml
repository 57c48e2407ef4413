apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: perfectplay
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: perfectplay}
  minReplicas: 3
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: perfectplay
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: perfectplay}
