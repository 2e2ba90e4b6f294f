# Faulty on purpose. Try: nodefit lint examples/eksctl
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig

metadata:
  name: demo
  region: eu-central-1
  version: "1.34"

managedNodeGroups:
  - name: system
    instanceTypes: [m7i.large, m7g.large]

  - name: windows-build
    amiFamily: WindowsServer2022CoreContainer
    instanceSelector:
      vCPUs: 16
      memory: 64GiB
      allow: ^[gm][67]
