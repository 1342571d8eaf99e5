# A server and its workers. They need the secrets orkige-testd-server and orkige-testd-player: see docs/containers.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server.yaml
  - workers.yaml
images:
  # Set newName and newTag to where you pushed the image.
  - name: orkige-testd
    newName: orkige-testd
    newTag: 0.2.0
