# The full image has the compiler that SQLite needs where no prebuilt binary can be downloaded.
FROM node:22-bookworm AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp
WORKDIR /app
RUN npm init --yes && npm pkg set allowScripts.better-sqlite3=true --json
RUN npm install /tmp/primitives-*.tgz --no-audit --no-fund

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN mkdir /data && chown node:node /data
ENV PATH=/app/node_modules/.bin:$PATH PRIMITIVES_HOST=0.0.0.0 PRIMITIVES_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/healthz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["primitives"]
CMD ["serve"]
