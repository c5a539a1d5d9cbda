{{- define "gateway.name" -}}
{{ contains "websearch" .Release.Name | ternary .Release.Name (printf "%s-websearch" .Release.Name) | trunc 54 | trimSuffix "-" }}
{{- end }}

{{- define "gateway.secret" -}}
{{ .Values.existingSecret | default (include "gateway.name" .) }}
{{- end }}

{{- define "gateway.browserMode" -}}
{{- $several := gt (int .Values.replicas) 1 }}
{{- $mode := .Values.browser.mode | default (ternary "pod" "embedded" $several) }}
{{- if not (has $mode (list "embedded" "pod" "tunnel")) }}{{ fail "browser.mode must be embedded, pod or tunnel" }}{{ end }}
{{- if and $several (eq $mode "embedded") }}
{{- fail "Copies of a login break each other: with several replicas, browser.mode must be pod or tunnel" }}
{{- end }}
{{- if and .Values.browser.loginSecret (ne $mode "embedded") }}
{{- fail "browser.loginSecret is only for the embedded browser: give a shared one its login at /admin" }}
{{- end }}
{{- $mode }}
{{- end }}

{{- define "gateway.runsRedis" -}}
{{- $given := or (.Values.secrets).REDIS_URL (.Values.env).REDIS_URL }}
{{- if and (gt (int .Values.replicas) 1) (not $given) }}
{{- if .Values.redis.bundled }}true
{{- else if not .Values.existingSecret }}{{ fail "Several replicas need secrets.REDIS_URL, or redis.bundled" }}
{{- end }}
{{- end }}
{{- end }}

{{/* Helm reads numbers as floats, and would print 1000000 as 1e+06. */}}
{{- define "gateway.text" -}}
{{ if kindIs "slice" . }}{{ join "," . }}{{ else if kindIs "float64" . }}{{ int64 . }}{{ else if not (kindIs "invalid" .) }}{{ . }}{{ end }}
{{- end }}

{{- define "gateway.env" -}}
{{- range $name, $value := . }}
- { name: {{ $name | quote }}, value: {{ include "gateway.text" $value | quote }} }
{{- end }}
{{- end }}

{{/* This and the next take (list $ COMPONENT). */}}
{{- define "gateway.selector" -}}
app.kubernetes.io/name: websearch-gateway
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "gateway.metadata" -}}
name: {{ include "gateway.name" (first .) }}{{ if ne (last .) "gateway" }}-{{ last . }}{{ end }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "gateway.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* Takes (list $ VALUE...): what the pod reads only as it starts. */}}
{{- define "gateway.restartOnChange" -}}
checksum/settings: {{ rest . | toJson | sha256sum | quote }}
{{- with (first .).Values.podAnnotations }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "gateway.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {{ toJson .Values.seccompProfile }}
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
{{- end }}

{{- define "gateway.confined" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{- define "gateway.container" -}}
image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{ include "gateway.confined" . }}
volumeMounts:
  - { name: data, mountPath: /data }
  - { name: tmp, mountPath: /tmp }
  - { name: files, mountPath: /etc/websearch, readOnly: true }
{{- end }}

{{/* Takes (list $ KEEPS_DATA). */}}
{{- define "gateway.volumes" -}}
{{- $root := first . -}}
- name: data
  {{- if and (last .) $root.Values.persistence.enabled }}
  persistentVolumeClaim: { claimName: {{ include "gateway.name" $root }}-data }
  {{- else }}
  emptyDir: {}
  {{- end }}
- name: tmp
  emptyDir: { sizeLimit: 2Gi }
{{- end }}
