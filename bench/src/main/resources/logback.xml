<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{20}: %msg%n%ex{5}</pattern>
    </encoder>
  </appender>
  <logger name="org.apache.kafka" level="ERROR"/>
  <logger name="org.springframework.kafka.listener.LoggingCommitCallback" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
