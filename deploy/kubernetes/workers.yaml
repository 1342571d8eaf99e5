apiVersion: apps/v1
kind: Deployment
metadata:
  name: orkige-testd-worker
  labels:
    app.kubernetes.io/name: orkige-testd
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: orkige-testd
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: orkige-testd
        app.kubernetes.io/component: worker
    spec:
      # Longer than the worker's --drain, which is 30 s by default.
      terminationGracePeriodSeconds: 45
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        # No probes: a worker listens on nothing, replaces a frozen player itself, and exits when it has no server.
        - name: worker
          image: orkige-testd
          args:
            - worker
            - --server=orkige-testd:7420
            - --credentials=/etc/orkige-testd/player
            # One player for each CPU that the pod requests.
            - --jobs=2
            - --reconnect-for=300
            - --cache-size=4G
          resources:
            requests:
              cpu: "2"
              memory: 1Gi
            limits:
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: cache
              mountPath: /var/cache/orkige-testd
            - name: credentials
              mountPath: /etc/orkige-testd/player
              readOnly: true
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: cache
          emptyDir:
            # Room for --cache-size, and for the projects of open runs. A pod that passes it is evicted.
            sizeLimit: 20Gi
        - name: credentials
          secret:
            secretName: orkige-testd-player
            defaultMode: 0440
        - name: tmp
          emptyDir: {}
