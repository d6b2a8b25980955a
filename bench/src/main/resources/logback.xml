<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{20}: %msg%n%ex{5}</pattern>
    </encoder>
  </appender>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>${once.root:-..}/bench/target/once.log</file>
    <append>false</append>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{20}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Once still pays for its warnings, such as one for each parked event, and they stay out of the table's way. -->
  <logger name="dev.once.internal" additivity="false">
    <appender-ref ref="file"/>
  </logger>
  <logger name="org.apache.kafka" level="ERROR"/>
  <logger name="org.springframework.kafka.listener.LoggingCommitCallback" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
