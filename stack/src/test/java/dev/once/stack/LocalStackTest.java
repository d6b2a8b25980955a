package dev.once.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStackTest {

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @TempDir
    Path temp;

    @Test
    void aRecordOfTheLargestSizeSentInATransactionIsReadUnderBothProtocolsAfterARestart() {
        try (Stack stack =
                LocalStack.builder().dataFolder(temp.resolve("a b, c")).build()) {
            stack.createTopic("large", 2);
            stack.createTopic("large", 2);
            Map<String, Object> settings = Map.of(
                    "bootstrap.servers",
                    stack.bootstrapServers(),
                    "transactional.id",
                    "t",
                    "max.request.size",
                    9 << 20);
            try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
                producer.initTransactions();
                producer.beginTransaction();
                var unused = producer.send(new ProducerRecord<>("large", new byte[(8 << 20) + 1]));
                producer.commitTransaction();
            }

            stack.stopKafka();
            stack.startKafka();

            assertReadsOneRecord(stack, "classic");
            assertReadsOneRecord(stack, "consumer");
        }
    }

    @Test
    void aKeptFolderHoldsItsDataThroughACrashAndARestartAndStaysPrivate() throws Exception {
        Path folder = temp.resolve("my data");
        try (Stack stack = LocalStack.builder().dataFolder(folder).build()) {
            Database shop = stack.database("shop");
            query(shop, "create table kept as select '한' as text");
            stack.crashPostgres();
            assertThatThrownBy(shop::connect).isInstanceOf(SQLException.class);
            stack.startPostgres();

            assertThat(query(shop, "select current_setting('fsync') || current_setting('synchronous_commit')"))
                    .isEqualTo("onon");
            assertThatThrownBy(new Database(shop.url(), shop.username(), "guess")::connect)
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("28P01"));
            assertThatThrownBy(LocalStack.builder().dataFolder(folder)::build).hasMessageContaining("is in use");
        }
        try (Stack stack = LocalStack.builder().dataFolder(folder).build()) {
            assertThat(query(stack.database("shop"), "select text from kept")).isEqualTo("한");
        }
        assertThat(Files.readString(folder.resolve("logs/postgres.log"))).contains("automatic recovery");
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void theMavenBinariesRunAndTheirDataIsOpenedByNoOtherVersion() throws Exception {
        LocalStack.Builder builder = LocalStack.builder().dataFolder(temp).postgresSetting("work_mem", "7MB");
        try (Stack stack = builder.postgresBinaries("maven").build()) {
            assertThat(query(stack.freshDatabase(), "select current_setting('work_mem') || ' ' || version()"))
                    .startsWith("7MB PostgreSQL 18");
        }
        try (Stack stack = builder.postgresBinaries("auto").build()) {
            assertThat(query(stack.database("postgres"), "show server_version")).startsWith("18");
        }
        try (Stack stack = builder.postgresBinaries(temp.toString()).build()) {
            assertThatThrownBy(stack::startPostgres).hasMessageContaining("made by PostgreSQL 18");
        }
    }

    @Test
    void aBusyPortIsNamed() throws Exception {
        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Stack stack =
                        LocalStack.builder().kafkaPort(other.getLocalPort()).build()) {
            assertThatThrownBy(stack::startKafka).hasMessageContaining("Port " + other.getLocalPort() + " is in use");
        }
    }

    @Test
    void nothingIsLeftBehindWhenTheParentIsKilled() throws Exception {
        Path announced = temp.resolve("folder");
        List<ProcessHandle> descendants;
        try (JavaProcess parent = JavaProcess.mainClass(Parent.class)
                .quickStart()
                .arguments(announced.toString())
                .start(temp.resolve("parent.log"))) {
            parent.await(() -> announced.toFile().length() > 0);
            descendants =
                    ProcessHandle.of(parent.pid()).orElseThrow().descendants().toList();
            assertThat(descendants).hasSizeGreaterThan(2);
            assertThat(parent.kill()).isEqualTo(137);
        }

        Path folder = Path.of(Files.readString(announced));
        // A process that has ended has no command, also while it waits to be reaped.
        await().atMost(PATIENCE)
                .until(() ->
                        descendants.stream().allMatch(p -> p.info().command().isEmpty()) && !Files.exists(folder));
    }

    static final class Parent {
        public static void main(String[] arguments) throws Exception {
            LocalStack stack = LocalStack.builder().build();
            stack.startPostgres();
            Files.writeString(
                    Path.of(arguments[0]), stack.folder("logs").getParent().toString());
            Thread.currentThread().join();
        }

        private Parent() {}
    }

    private static void assertReadsOneRecord(Stack stack, String protocol) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                stack.bootstrapServers(),
                "group.id",
                protocol,
                "group.protocol",
                protocol,
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest");
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(List.of("large"));
            assertThat(consumer.poll(PATIENCE)).hasSize(1);
        }
    }

    private static String query(Database database, String sql) throws SQLException {
        try (var connection = database.connect();
                var statement = connection.createStatement()) {
            return statement.execute(sql) && statement.getResultSet().next()
                    ? statement.getResultSet().getString(1)
                    : null;
        }
    }
}
