name: seqwalker

services:
  robot:
    build: {context: .., dockerfile: docker/robot.Dockerfile, args: [PIP_EXTRA_INDEX_URL]}
    command:
      - ros2
      - launch
      - seqwalker_bringup
      - robot.launch.py
      - robot:=${ROBOT:-any}
      - map:=/maps/home
      - save_under:=/maps
      - console_host:=${CONSOLE_HOST:-127.0.0.1}
    # The drivers run on the host, and images reach the nodes through its shared memory.
    network_mode: host
    ipc: host
    environment:
      ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
      SEQWALKER_NETWORK: ${SEQWALKER_NETWORK:-0}
      SEQWALKER_CONSOLE_TOKEN: ${SEQWALKER_CONSOLE_TOKEN:-}
    volumes: [models:/models, maps:/maps]
    stop_grace_period: 30s

  training:
    profiles: [training]
    build: {context: .., dockerfile: docker/training.Dockerfile}
    shm_size: 8gb
    volumes:
      - models:/models
      - runs:/seqwalker/runs
      - ${DATA:-../data}:/seqwalker/data:ro
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu, compute, utility, graphics]}

volumes:
  models:
  maps:
  runs:
