FROM python:3.13-slim AS build
# "neural" adds the neural methods, and several gigabytes.
ARG EXTRA=""
WORKDIR /source
COPY . .
# As constraints, the locks pin every version and bring in none of the developers' tools.
RUN pip install --no-cache-dir -c requirements.lock hatchling babel \
    && pip wheel --no-deps --no-build-isolation -w dist . \
    && python -m venv /opt/miwake \
    && /opt/miwake/bin/pip install --no-cache-dir -c requirements.lock -c requirements-neural.lock \
        "$(ls dist/*.whl)${EXTRA:+[$EXTRA]}"

FROM python:3.13-slim
# A new volume takes its owner and mode from the folder that it covers.
RUN useradd --uid 10001 --user-group --create-home miwake \
    && install -d -o miwake -g miwake -m 700 /data /store
COPY --from=build /opt/miwake /opt/miwake
ENV PATH=/opt/miwake/bin:$PATH MIWAKE_DATA_DIR=/data
USER 10001:10001
WORKDIR /home/miwake
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=5m \
    CMD ["python", "-c", "import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["miwake", "serve", "--host", "0.0.0.0", "--port", "8000"]
