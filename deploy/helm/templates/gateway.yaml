{{- $name := include "gateway.name" . }}
{{- $self := list . "gateway" }}
{{- $embedded := eq (include "gateway.browserMode" .) "embedded" }}
{{- $env := dict "METRICS_PORT" "9464" "SHUTDOWN_DELAY_MS" (ternary "0" "5000" $embedded) }}
{{- if .Values.ingress.enabled }}
{{- $_ := set $env "PUBLIC_URL" (printf "https://%s" .Values.ingress.host) }}
{{- end }}
{{- if .Values.config }}{{ $_ := set $env "GATEWAY_CONFIG" "/etc/websearch/gateway.yaml" }}{{ end }}
{{- if .Values.caBundle }}{{ $_ := set $env "NODE_EXTRA_CA_CERTS" "/etc/websearch/ca.pem" }}{{ end }}
{{- if .Values.browser.loginSecret }}{{ $_ := set $env "STORAGE_STATE_FILE" "/etc/websearch/auth.json" }}{{ end }}
{{- if not $embedded }}
{{- $_ := set $env "CDP_ENDPOINT" (printf "http://%s-browser:9300" $name) }}
{{- $_ := set $env "BROWSER_PROXY_PORT" .Values.browser.proxyPort }}
{{- end }}
{{- if include "gateway.runsRedis" . }}
{{- if regexMatch "[^\\w.~+=-]" (include "gateway.text" (.Values.secrets).REDIS_PASSWORD) }}
{{- fail "secrets.REDIS_PASSWORD goes into a URL, so it may hold only letters, digits and . _ ~ + = -" }}
{{- end }}
{{- $_ := set $env "REDIS_URL" (printf "redis://:$(REDIS_PASSWORD)@%s-redis:6379" $name) }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if $embedded }}
    # Two pods must never hold the login at once.
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
    {{- end }}
  selector:
    matchLabels: {{- include "gateway.selector" $self | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gateway.selector" $self | nindent 8 }}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
        {{- include "gateway.restartOnChange" (list . .Values.secrets .Values.config .Values.caBundle) | nindent 8 }}
    spec:
      {{- include "gateway.pod" . | nindent 6 }}
      # The delay, and then up to 60 s for calls in flight.
      terminationGracePeriodSeconds: 75
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "gateway.selector" $self | nindent 14 }}
      containers:
        - name: gateway
          {{- include "gateway.container" . | nindent 10 }}
          envFrom:
            - secretRef: { name: {{ include "gateway.secret" . }} }
          env: {{- include "gateway.env" (mergeOverwrite $env (.Values.env | default dict)) | trim | nindent 12 }}
          ports:
            - { name: http, containerPort: 8787 }
            - { name: metrics, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /health/live, port: http }
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
      volumes:
        {{- include "gateway.volumes" (list . $embedded) | nindent 8 }}
        - name: files
          projected:
            sources:
              - configMap: { name: {{ $name }} }
              {{- with .Values.browser.loginSecret }}
              - secret: { name: {{ . }}, items: [{ key: auth.json, path: auth.json }] }
              {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
data:
  gateway.yaml: {{ toYaml .Values.config | quote }}
  ca.pem: {{ .Values.caBundle | quote }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "gateway.selector" $self | nindent 6 }}
