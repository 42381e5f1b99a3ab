# Add to .gitlab-ci.yml, with this folder at ci/ and arie in requirements.txt.
score:
  image: python:3.12
  script:
    - pip install -r requirements.txt
    - ci/gate
  artifacts:
    when: always
    paths: [build/scores]
    reports:
      junit: build/scores/junit.xml
