# The server, as docs/reference/server.md describes.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release

FROM debian:bookworm-slim
COPY --from=build /source/target/release/tictactoe /usr/local/bin/
RUN install --directory --owner 10001 --group 10001 /data
USER 10001:10001
VOLUME /data
EXPOSE 7878
ENTRYPOINT ["tictactoe", "serve", "--listen", "0.0.0.0:7878", "--data", "/data"]
