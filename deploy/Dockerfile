# From the root of the repository: docker build -f deploy/Dockerfile -t sdkshift .
FROM node:24-trixie-slim AS build
WORKDIR /opt/sdkshift
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY app.yml tsconfig.json LICENSE ./
COPY scripts scripts
COPY src src
COPY transforms transforms
RUN npm run -s build \
 && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
 && rm -r scripts src tsconfig.json \
 && find transforms -type f ! -path '*/templates/*' -delete && find transforms -type d -empty -delete

FROM node:24-trixie-slim
# PHP and Composer refresh composer.lock, and g++, make and Python compile native addons.
# tini collects the children of stopped jobs.
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates composer g++ git make php-cli python3 tini \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/sdkshift /opt/sdkshift

# The image's user `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /home/node
ENV HOME=/home/node HOST=0.0.0.0 PORT=3000
EXPOSE 3000
HEALTHCHECK --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/ping`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "node", "/opt/sdkshift/dist/cli.js"]
CMD ["serve"]
