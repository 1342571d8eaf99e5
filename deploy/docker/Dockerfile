# Both programs, from the tarball of `./dev package`. The build context is the folder that holds the tarball.

# Any base with a shell, coreutils, and glibc and libstdc++ as new as Debian 12's.
ARG BASE=debian:12-slim

FROM ${BASE} AS unpacked
ADD orkige-testd-*.tar.gz /unpacked/
# This fails when the context holds the tarballs of several versions.
RUN mv -T /unpacked/* /orkige-testd

FROM ${BASE}
COPY --from=unpacked /orkige-testd /opt/orkige-testd
RUN install -d -o 10001 -g 10001 /var/lib/orkige-testd /var/cache/orkige-testd
ENV PATH=/opt/orkige-testd/bin:/usr/local/bin:/usr/bin:/bin \
    XDG_STATE_HOME=/var/lib \
    XDG_CACHE_HOME=/var/cache
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
EXPOSE 7420
ENTRYPOINT ["orkige-testd"]
CMD ["--help"]
