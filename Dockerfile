FROM node:26-slim AS build
WORKDIR /src
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
WORKDIR /opt/watchfloor
COPY --from=build /src/package.json /src/LICENSE /src/NOTICE ./
COPY --from=build /src/node_modules node_modules
COPY --from=build /src/dist dist
COPY --from=build /src/examples examples
RUN ln -s /opt/watchfloor/dist/cli/main.js /usr/local/bin/watchfloor && install -d -o node -g node -m 700 /data
ENV WATCHFLOOR_HOST=0.0.0.0 WATCHFLOOR_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 8080
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8080/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["watchfloor", "serve"]
