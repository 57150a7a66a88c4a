# Add to compose.yml to let bubblewrap create namespaces and mount /proc, which the wire check needs.
# It removes three of Docker's protections from the workers, so give them a machine of their own.
services:
  worker:
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
