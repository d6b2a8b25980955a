package dev.once.internal.database;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgArray;
import org.springframework.jdbc.core.SqlTypeValue;
import org.springframework.jdbc.core.support.AbstractSqlTypeValue;

/** Array parameters for set-based statements. */
public final class SqlArrays {

    private SqlArrays() {}

    /** A {@code uuid[]} in binary form. The driver would send text, and parsing it costs as much as an index probe. */
    public static SqlTypeValue uuids(Collection<? extends @Nullable UUID> values) {
        ByteBuffer array = ByteBuffer.allocate(20 + 20 * values.size());
        array.putInt(1).putInt(0).putInt(Oid.UUID).putInt(values.size()).putInt(1);
        for (UUID value : values) {
            if (value == null) {
                array.putInt(4, 1).putInt(-1);
            } else {
                array.putInt(16).putLong(value.getMostSignificantBits()).putLong(value.getLeastSignificantBits());
            }
        }
        byte[] bytes = new byte[array.position()];
        array.get(0, bytes);
        return new AbstractSqlTypeValue() {
            @Override
            protected Object createTypeValue(Connection connection, int type, @Nullable String name)
                    throws SQLException {
                return new PgArray(connection.unwrap(BaseConnection.class), Oid.UUID_ARRAY, bytes);
            }
        };
    }

    public static <T> SqlTypeValue uuids(Collection<T> rows, Function<T, @Nullable UUID> column) {
        return uuids(rows.stream().map(column).toList());
    }

    public static <T> long[] longs(Collection<T> rows, ToLongFunction<T> column) {
        return rows.stream().mapToLong(column).toArray();
    }

    public static long[] longs(Collection<Long> values) {
        return longs(values, Long::longValue);
    }

    public static <T> Object texts(Collection<T> rows, Function<T, @Nullable String> column) {
        return rows.stream().map(column).toArray(String[]::new);
    }

    public static <T> Object bytes(Collection<T> rows, Function<T, byte[]> column) {
        return rows.stream().map(column).toArray(byte[][]::new);
    }
}
