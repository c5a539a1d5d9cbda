image:
  # Built from the Dockerfile and pushed to your own registry.
  repository: websearch-gateway
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one brings a browser pod and a Redis with it. At most 31: an update needs one more of the relay's 32 ports.
replicas: 1

# Any setting of docs/configuration.md, such as INTRANET_HOSTS.
env: {}

# The same for secret ones. API_TOKENS, ADMIN_TOKEN, GATEWAY_SECRET, BROWSER_RELAY_TOKEN and REDIS_PASSWORD are made
# once if they are not given.
secrets: {}

# A Secret of your own to use instead, with those of the keys above that apply. Tools that run `helm template`, such
# as Argo CD, need this: they would make new values at every sync. Make each with `openssl rand -hex 32`.
existingSecret: ""

# The content of GATEWAY_CONFIG: portals, access rules and so on.
config: {}

# Your company's root certificates, as PEM.
caBundle: ""

browser:
  # embedded: inside the one gateway pod. pod: a pod that all replicas share. tunnel: a Windows PC's Chrome, through sshd.
  # Default: embedded for one replica, else pod.
  mode: ""
  # For embedded: a Secret with the key auth.json. Without one, the login is given at /admin.
  loginSecret: ""
  proxyPort: 9223
  # For the browser pod, such as HTTPS_PROXY.
  env: {}
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { memory: 2Gi }

tunnel:
  # The public keys of the PCs, one a line.
  authorizedKeys: ""
  service:
    type: LoadBalancer
    port: 22
    annotations: {}
  # The PCs' address ranges. Default: any.
  sourceRanges: []
  resources:
    requests: { cpu: 50m, memory: 160Mi }
    limits: { memory: 512Mi }

redis:
  # Runs beside several replicas, unless REDIS_URL is among the secrets. Turn it off if existingSecret has one.
  bundled: true
  image: valkey/valkey:8-alpine
  resources:
    requests: { cpu: 50m, memory: 64Mi }
    limits: { memory: 256Mi }

# The volume of whichever pod holds the login, or the tunnel's host key.
persistence:
  enabled: true
  size: 2Gi
  storageClass: ""

ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 32m
    nginx.ingress.kubernetes.io/proxy-buffer-size: 32k
    nginx.ingress.kubernetes.io/proxy-read-timeout: "900"

networkPolicy:
  enabled: true
  # Who may call, as NetworkPolicy peers. Default: anyone.
  clients: []
  # Who may read the metrics.
  scrapers:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }

resources:
  requests: { cpu: 500m, memory: 512Mi }
  limits: { memory: 2Gi }

# For every pod. Chromium keeps its own sandbox only under a Localhost profile that allows user namespaces.
seccompProfile: { type: RuntimeDefault }
nodeSelector: {}
tolerations: []
podAnnotations: {}
