# Each target makes the virtual environment and installs what it needs.
PYTHON ?= python3
VENV ?= .venv
# Further arguments for pytest, such as TESTS=tests/cli
TESTS ?=

BIN = $(VENV)/bin
INSTALL = $(BIN)/pip install -q -c constraints.txt

extras.demo =
extras.test = [train,serve,test]
extras.lint = [train,serve,test,dev]
extras.all = [train,serve,test,dev,ray,postgres,llm]

# Both packages own the folder `faiss`, so removing one breaks the other: remove both.
USE_FAISS_GPU = $(BIN)/pip uninstall -q -y faiss-cpu faiss-gpu && $(INSTALL) faiss-gpu

.PHONY: demo test test-all lint gpu

demo: $(VENV)/installed.demo
	$(BIN)/skillsearch query "registered nurse" --top 10
	$(BIN)/skillsearch query "data engineer" --top 8 -d "You will build data pipelines in \
	Python and SQL, and run them on Kubernetes. No Java is needed. We offer free German lessons."

test: $(VENV)/installed.test
	$(BIN)/pytest -m "not integration" $(TESTS)

# Compiles llama-cpp-python. A test skips if its program (Chromium, PostgreSQL or llama-server)
# is missing.
test-all: $(VENV)/installed.all
	$(BIN)/pytest $(TESTS)

lint: $(VENV)/installed.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

gpu: $(VENV)/installed.test
	$(USE_FAISS_GPU)
	@touch $(VENV)/gpu
	$(BIN)/skillsearch doctor

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

# Installing skillsearch brings faiss-cpu back, so after `make gpu` it is swapped out again.
$(VENV)/installed.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) -e ".$(extras.$*)"
	$(if $(wildcard $(VENV)/gpu),$(USE_FAISS_GPU))
	@touch $@
