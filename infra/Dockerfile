# Build from the project's root: docker build -f infra/Dockerfile -t onbook .
FROM node:22-bookworm-slim AS build
RUN npm install --global pnpm@10.34.10
ENV CI=true
WORKDIR /app
COPY . .
RUN pnpm install --frozen-lockfile && pnpm build
# The bundle needs only the root's runtime dependencies, at the versions in the lock file.
RUN rm -rf node_modules && pnpm install --frozen-lockfile --prod --ignore-scripts

FROM node:22-bookworm-slim
# wget is for health checks.
RUN apt-get update && apt-get install -y --no-install-recommends wget && rm -rf /var/lib/apt/lists/*
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN ln -s /app/dist/bin/onbook.js /usr/local/bin/onbook && install -d -o node -g node /data
USER node
WORKDIR /data
ENV NODE_ENV=production ONBOOK_DATA=/data
EXPOSE 4780 4781 4782 4783 4784
ENTRYPOINT ["onbook"]
CMD ["--help"]
