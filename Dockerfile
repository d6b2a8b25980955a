# One image with the once command, both services (in /opt/once/services) and the sandbox partners.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick -DskipTests -pl cli -am package

FROM eclipse-temurin:21-jre
# For the health checks.
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home once
COPY --from=build /src/cli/target/dist/once /opt/once
ENV PATH=/opt/once/bin:$PATH
USER once
WORKDIR /home/once
CMD ["once", "--help"]
