package dev.once;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.core.Oid;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;

/**
 * Inserts many rows with PostgreSQL's binary {@code COPY}, in the current Spring transaction. It is the cheapest way for
 * a {@link BatchHandler} to store new rows. Instances are immutable.
 */
public final class BulkInsert {
    private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', -1, '\r', '\n', 0};
    private static final int CHUNK_BYTES = 64 * 1024;
    private static final long SECONDS_TO_2000 = 946_684_800L;

    private final String sql;
    private final short columns;

    private BulkInsert(String table, String... columns) {
        this.sql = "copy %s (%s) from stdin (format binary)".formatted(table, String.join(", ", columns));
        this.columns = (short) columns.length;
    }

    /** The names go into the statement as they are, so they must not come from input. */
    public static BulkInsert into(String table, String... columns) {
        return new BulkInsert(table, columns);
    }

    /** Inserts a row for each value, in order. {@code writer} gives each column in turn, in exactly its SQL type. */
    public <T> void run(JdbcOperations jdbc, Collection<? extends T> values, BiConsumer<Row, T> writer) {
        if (values.isEmpty()) {
            return;
        }
        jdbc.execute((ConnectionCallback<Long>) connection -> {
            CopyIn copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
            try {
                return send(copy, values, writer);
            } catch (SQLException | RuntimeException | Error e) {
                abandon(copy, connection, e);
                throw e;
            }
        });
    }

    /**
     * Inserts the values at these indexes, in that order, and skips those that are null. They are all encoded first, in the
     * list's own order, which for a large batch is much kinder to the processor's cache than following {@code order}.
     */
    public <T> void run(
            JdbcOperations jdbc, List<? extends @Nullable T> values, int[] order, BiConsumer<Row, T> writer) {
        Row all = new Row();
        int[] starts = new int[values.size() + 1];
        for (int i = 0; i < values.size(); i++) {
            T value = values.get(i);
            if (value != null) {
                writer.accept(all, value);
            }
            starts[i + 1] = all.buffer.position();
        }
        List<Integer> written = Arrays.stream(order)
                .filter(i -> starts[i + 1] > starts[i])
                .boxed()
                .toList();
        run(
                jdbc,
                written,
                (row, i) -> row.room(starts[i + 1] - starts[i])
                        .put(all.buffer.array(), starts[i], starts[i + 1] - starts[i]));
    }

    private <T> long send(CopyIn copy, Collection<? extends T> values, BiConsumer<Row, T> writer) throws SQLException {
        Row row = new Row();
        row.room(SIGNATURE.length + 8).put(SIGNATURE).putLong(0);
        for (T value : values) {
            row.room(2).putShort(columns);
            writer.accept(row, value);
            if (row.buffer.position() >= CHUNK_BYTES) {
                row.drainTo(copy);
            }
        }
        row.room(2).putShort((short) -1);
        row.drainTo(copy);
        return copy.endCopy();
    }

    // The driver blocks every other use of a connection, a rollback too, for as long as its COPY is open.
    private static void abandon(CopyIn copy, Connection connection, Throwable cause) throws SQLException {
        if (!copy.isActive()) {
            return;
        }
        try {
            copy.cancelCopy();
        } catch (SQLException e) {
            cause.addSuppressed(e);
            connection.abort(Runnable::run);
        }
    }

    /** Takes the columns of a row. Each method is named for the SQL type that it writes. */
    public static final class Row {
        private ByteBuffer buffer = ByteBuffer.allocate(1024);

        private Row() {}

        public Row nothing() {
            room(4).putInt(-1);
            return this;
        }

        public Row bool(boolean value) {
            room(5).putInt(1).put((byte) (value ? 1 : 0));
            return this;
        }

        public Row integer(int value) {
            room(8).putInt(4).putInt(value);
            return this;
        }

        public Row bigint(long value) {
            room(12).putInt(8).putLong(value);
            return this;
        }

        /** A {@code bigint[]} of one dimension. */
        public Row bigints(long[] values) {
            return array(Oid.INT8, Arrays.stream(values).boxed().toList(), Row::bigint);
        }

        /** An array of one dimension. {@code element} writes one value of the type that the {@link Oid} names. */
        public <T> Row array(int elementType, Collection<? extends T> values, BiConsumer<Row, T> element) {
            int start = room(24).position();
            // Its length, then one dimension, and a flag for nulls that the server works out anew.
            buffer.putInt(0).putInt(1).putInt(0);
            buffer.putInt(elementType).putInt(values.size()).putInt(1);
            for (T value : values) {
                element.accept(this, value);
            }
            buffer.putInt(start, buffer.position() - start - 4);
            return this;
        }

        public Row uuid(@Nullable UUID value) {
            if (value == null) {
                return nothing();
            }
            room(20).putInt(16).putLong(value.getMostSignificantBits()).putLong(value.getLeastSignificantBits());
            return this;
        }

        /** Drops what is finer than a microsecond. */
        public Row timestamptz(@Nullable Instant value) {
            if (value == null) {
                return nothing();
            }
            return bigint(
                    Math.multiplyExact(value.getEpochSecond() - SECONDS_TO_2000, 1_000_000L) + value.getNano() / 1000);
        }

        public Row text(@Nullable String value) {
            return value == null ? nothing() : bytea(value.getBytes(StandardCharsets.UTF_8));
        }

        public Row bytea(byte @Nullable [] value) {
            if (value == null) {
                return nothing();
            }
            room(4 + value.length).putInt(value.length).put(value);
            return this;
        }

        private ByteBuffer room(int bytes) {
            if (buffer.remaining() < bytes) {
                int needed = buffer.position() + bytes;
                buffer = ByteBuffer.allocate(needed + Math.min(needed, 16 * CHUNK_BYTES))
                        .put(buffer.flip());
            }
            return buffer;
        }

        private void drainTo(CopyIn copy) throws SQLException {
            copy.writeToCopy(buffer.array(), 0, buffer.position());
            buffer.clear();
        }
    }
}
