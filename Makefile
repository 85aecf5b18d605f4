SHELL := bash
IN_ENV := source scripts/env.sh &&
BRINGUP := ros2_ws/src/seqwalker_bringup/scripts
# Two files at a time. Each worker holds the models, so more would need more memory.
PYTEST := OMP_NUM_THREADS=1 pytest -n 2 --dist loadfile --no-loadscope-reorder

.PHONY: demo sim robot setup test test-slow lint docs clean

demo: setup
	@$(IN_ENV) exec $(BRINGUP)/demo

# Takes the launch file's arguments: make sim ARGS="scene:=house:7"
sim: setup
	@$(IN_ENV) exec $(BRINGUP)/runner $(ARGS)

# And robot.launch.py's: make robot ARGS="robot:=realsense map:=maps/home"
# With NETWORK=1, its ROS traffic may leave this machine.
robot: setup
	@source scripts/env.sh $(if $(filter 1,$(NETWORK)),--network) && exec $(BRINGUP)/runner robot $(ARGS)

setup:
	@scripts/setup.sh

test: lint docs
	$(IN_ENV) $(PYTEST) -m "not slow"

test-slow: setup
	$(IN_ENV) $(PYTEST) -m slow

lint: setup
	$(IN_ENV) ruff check . && ruff format --check .
	$(IN_ENV) mypy
	$(IN_ENV) lint-imports

# The manual as a site, in site/. A broken link fails it.
docs: setup
	$(IN_ENV) mkdocs build

clean:
	rm -rf .venv ros2_ws/build ros2_ws/install ros2_ws/log site
