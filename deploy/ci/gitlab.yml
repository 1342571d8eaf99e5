# A game's tests in shards. Copy this to .gitlab-ci.yml or `include` it there, and set the CI/CD variable
# ORKIGE_TESTD_URL to the address of the tarball.
.orkige-testd:
  stage: test
  # Debian 12 with curl.
  image: buildpack-deps:bookworm-curl
  variables:
    # The folder of the .orkproj file.
    GAME: .
  before_script:
    # A folder named `builds` is no part of a project, so every shard sees the same game.
    - mkdir -p builds/orkige-testd
    - curl -fsSL --retry 3 -o builds/orkige-testd.tar.gz "${ORKIGE_TESTD_URL:?}"
    - tar -xzf builds/orkige-testd.tar.gz -C builds/orkige-testd --strip-components=1
    - export PATH="$PWD/builds/orkige-testd/bin:$PATH"

shard:
  extends: .orkige-testd
  parallel: 4
  timeout: 30m
  script:
    - orkige-testd run "$GAME" --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --report "builds/tests/shards/$CI_NODE_INDEX.jsonl"
  artifacts:
    when: always
    paths:
      - builds/tests/shards/*.jsonl

merge:
  extends: .orkige-testd
  needs: [shard]
  # Otherwise a shard that fails or dies skips this job, and there is no report.
  when: always
  timeout: 10m
  script:
    - >-
      orkige-testd merge builds/tests/shards/*.jsonl --project "$GAME"
      -o builds/tests/tests.jsonl --junit builds/tests/junit.xml --junit-files
  artifacts:
    when: always
    paths:
      - builds/tests/tests.jsonl
    reports:
      junit: builds/tests/junit.xml
