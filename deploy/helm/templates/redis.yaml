{{- if include "gateway.runsRedis" . }}
{{- $self := list . "redis" }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
spec:
  replicas: 1
  # Two at once would split the replicas between them.
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- include "gateway.selector" $self | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gateway.selector" $self | nindent 8 }}
      annotations: {{- include "gateway.restartOnChange" (list . (.Values.secrets).REDIS_PASSWORD) | nindent 8 }}
    spec:
      {{- include "gateway.pod" . | nindent 6 }}
      containers:
        - name: redis
          image: {{ .Values.redis.image }}
          {{- include "gateway.confined" . | nindent 10 }}
          # The image's entry point supplies the server's name, so a Redis image does as well.
          args: [--requirepass, $(REDIS_PASSWORD), --save, "", --maxmemory, 128mb, --maxmemory-policy, volatile-ttl]
          env:
            - name: REDIS_PASSWORD
              valueFrom:
                secretKeyRef: { name: {{ include "gateway.secret" . }}, key: REDIS_PASSWORD }
          ports:
            - { name: redis, containerPort: 6379 }
          readinessProbe:
            tcpSocket: { port: redis }
            periodSeconds: 2
          resources: {{ toJson .Values.redis.resources }}
---
apiVersion: v1
kind: Service
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
spec:
  selector: {{- include "gateway.selector" $self | nindent 4 }}
  ports:
    - { name: redis, port: 6379, targetPort: redis }
{{- end }}
