{{- define "gateway.policy" -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "gateway.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "gateway.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
{{- end }}

{{- define "gateway.fromReplicas" -}}
from:
  - podSelector:
      matchLabels: {{- include "gateway.selector" (list . "gateway") | nindent 8 }}
{{- end }}

{{- /* Pages may be anywhere, so only the clouds' metadata services are shut off. A node's DNS cache is link-local too. */}}
{{- define "gateway.toTheWeb" -}}
- ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
- to:
    - namespaceSelector: {}
    - ipBlock: { cidr: 0.0.0.0/0, except: [169.254.0.0/16, 100.100.100.200/32, 168.63.129.16/32, 192.0.0.192/32] }
    - ipBlock: { cidr: "::/0", except: ["fe80::/10", "fd00:ec2::/32", "fd20:ce::254/128"] }
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $mode := include "gateway.browserMode" . }}
{{ include "gateway.policy" (list . "gateway") }}
  ingress:
    - ports: [{ port: 8787 }]
      from: {{ toJson .Values.networkPolicy.clients }}
    {{- with .Values.networkPolicy.scrapers }}
    - ports: [{ port: 9464 }]
      from: {{ toJson . }}
    {{- end }}
  egress: {{- include "gateway.toTheWeb" . | nindent 4 }}
{{- if ne $mode "embedded" }}
---
{{ include "gateway.policy" (list . "browser") }}
  ingress:
    - ports: [{ port: 9300 }]
      {{- include "gateway.fromReplicas" . | nindent 6 }}
  {{- if eq $mode "tunnel" }}
    - ports: [{ port: 2222 }]
  {{- else }}
  egress: {{- include "gateway.toTheWeb" . | nindent 4 }}
  {{- end }}
{{- end }}
{{- if include "gateway.runsRedis" . }}
---
{{ include "gateway.policy" (list . "redis") }}
  ingress:
    - ports: [{ port: 6379 }]
      {{- include "gateway.fromReplicas" . | nindent 6 }}
{{- end }}
{{- end }}
