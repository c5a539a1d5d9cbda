{{- $name := include "gateway.name" . }}
{{- $self := list . "gateway" }}
apiVersion: v1
kind: Service
metadata: {{- include "gateway.metadata" $self | nindent 2 }}
spec:
  selector: {{- include "gateway.selector" $self | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
---
# An expired login can make every pod unready, and /admin, with its scripts in /assets, is where it is renewed.
apiVersion: v1
kind: Service
metadata: {{- include "gateway.metadata" (list . "admin") | nindent 2 }}
spec:
  publishNotReadyAddresses: true
  selector: {{- include "gateway.selector" $self | nindent 4 }}
  ports:
    - { name: http, port: 80, targetPort: http }
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "gateway.metadata" $self | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  tls:
    - hosts: [{{ required "ingress.host is needed" .host | quote }}]
      {{- with .tlsSecret }}
      secretName: {{ . }}
      {{- end }}
  rules:
    - host: {{ .host | quote }}
      http:
        paths:
          {{- range list "/admin" "/assets" }}
          - path: {{ . }}
            pathType: Prefix
            backend: { service: { name: {{ $name }}-admin, port: { name: http } } }
          {{- end }}
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ $name }}, port: { name: http } } }
{{- end }}
{{- end }}
