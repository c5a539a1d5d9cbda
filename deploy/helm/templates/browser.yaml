{{- $mode := include "gateway.browserMode" . }}
{{- if ne $mode "embedded" }}
{{- $self := list . "browser" }}
{{- $tunnel := eq $mode "tunnel" }}
{{- $env := dict "BROWSER_PROXY_PORT" .Values.browser.proxyPort }}
{{- if $tunnel }}{{ $_ := set $env "CDP_ENDPOINT" "127.0.0.1:9222,127.0.0.1:9221" }}{{ end }}
{{- if .Values.caBundle }}{{ $_ := set $env "NODE_EXTRA_CA_CERTS" "/etc/websearch/ca.pem" }}{{ end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
spec:
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: {{- include "gateway.selector" $self | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gateway.selector" $self | nindent 8 }}
      annotations:
        {{- include "gateway.restartOnChange" (list . (.Values.secrets).BROWSER_RELAY_TOKEN .Values.caBundle) | nindent 8 }}
    spec:
      {{- include "gateway.pod" . | nindent 6 }}
      containers:
        - name: relay
          {{- include "gateway.container" . | nindent 10 }}
          args: [relay, --host, 0.0.0.0{{ if not $tunnel }}, --launch{{ end }}]
          env:
            - name: BROWSER_RELAY_TOKEN
              valueFrom:
                secretKeyRef: { name: {{ include "gateway.secret" . }}, key: BROWSER_RELAY_TOKEN }
            {{- include "gateway.env" (mergeOverwrite $env (.Values.browser.env | default dict)) | trim | nindent 12 }}
          ports:
            - { name: relay, containerPort: 9300 }
          readinessProbe:
            tcpSocket: { port: relay }
            periodSeconds: 2
          resources: {{ ternary .Values.tunnel.resources .Values.browser.resources $tunnel | toJson }}
        {{- if $tunnel }}
        - name: sshd
          {{- include "gateway.container" . | nindent 10 }}
          command: [tini, --, sh, -ec]
          args:
            - |
              [ -f /data/host_key ] || ssh-keygen -q -t ed25519 -N '' -f /data/host_key
              chmod 600 /data/host_key
              ssh-keygen -l -f /data/host_key
              exec /usr/sbin/sshd -D -e -f /etc/websearch/sshd_config
          ports:
            - { name: ssh, containerPort: 2222 }
          resources:
            requests: { cpu: 50m, memory: 32Mi }
            limits: { memory: 128Mi }
        {{- end }}
      volumes:
        {{- include "gateway.volumes" (list . true) | nindent 8 }}
        - name: files
          configMap: { name: {{ include "gateway.name" . }}-browser }
---
apiVersion: v1
kind: Service
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
spec:
  selector: {{- include "gateway.selector" $self | nindent 4 }}
  ports:
    - { name: relay, port: 9300, targetPort: relay }
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
data:
  ca.pem: {{ .Values.caBundle | quote }}
  {{- if $tunnel }}
  authorized_keys: {{ required "tunnel.authorizedKeys is needed" .Values.tunnel.authorizedKeys | quote }}
  sshd_config: |
    Port 2222
    HostKey /data/host_key
    AuthorizedKeysFile /etc/websearch/authorized_keys
    # A mounted folder's owner and mode are Kubernetes's to choose.
    StrictModes no
    PidFile none
    AuthenticationMethods publickey
    # Forwards only: no shell, and no way into the cluster.
    MaxSessions 0
    AllowStreamLocalForwarding no
    PermitListen 127.0.0.1:9222 127.0.0.1:9221
    PermitOpen{{ range until 32 }} 127.0.0.1:{{ add $.Values.browser.proxyPort . }}{{ end }}
    # Frees the port of a PC that has gone to sleep.
    ClientAliveInterval 10
    ClientAliveCountMax 3
---
apiVersion: v1
kind: Service
metadata:
  {{- include "gateway.metadata" (list . "tunnel") | nindent 2 }}
  annotations: {{ toJson .Values.tunnel.service.annotations }}
spec:
  type: {{ .Values.tunnel.service.type }}
  {{- if eq .Values.tunnel.service.type "LoadBalancer" }}
  loadBalancerSourceRanges: {{ toJson .Values.tunnel.sourceRanges }}
  {{- end }}
  selector: {{- include "gateway.selector" $self | nindent 4 }}
  ports:
    - { name: ssh, port: {{ .Values.tunnel.service.port }}, targetPort: ssh }
  {{- end }}
{{- end }}
