package dev.once.cli.publish;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The fields of one row of a file, in order. They are changed in place on the way to an event. */
record Row(List<Field> fields) {

    // Only the program's own names and those of --id-from are looked up, so this stays small.
    private static final Map<String, String> LOOSE_NAMES = new ConcurrentHashMap<>();

    /** The field of exactly this name, unless it is null. */
    @Nullable
    Field exact(String name) {
        int index = indexOf(name);
        return index < 0 || fields.get(index).isNull() ? null : fields.get(index);
    }

    /** The field of this name in any spelling, unless it is null. From here on it has this spelling. */
    @Nullable
    Field find(String name) throws BadRow {
        Field field = peek(name);
        if (field == null || field.name().equals(name)) {
            return field;
        }
        Field renamed = new Field(name, field.looseName(), field.kind(), field.text());
        fields.set(fields.indexOf(field), renamed);
        return renamed;
    }

    /** The same, but the field keeps its spelling. */
    @Nullable
    Field peek(String name) throws BadRow {
        if (indexOf(name) >= 0) {
            return exact(name);
        }
        String loose = LOOSE_NAMES.computeIfAbsent(name, Field::loose);
        Field found = null;
        for (Field field : fields) {
            if (field.looseName().equals(loose) && !field.isNull()) {
                if (found != null) {
                    throw new BadRow("both " + BadRow.shown(found.name()) + " and " + BadRow.shown(field.name())
                            + " could be " + name + "; keep one");
                }
                found = field;
            }
        }
        return found;
    }

    /** Replaces the field of that name, or adds it. */
    void put(Field field) {
        int index = indexOf(field.name());
        if (index < 0) {
            fields.add(field);
        } else {
            fields.set(index, field);
        }
    }

    void remove(String name) {
        fields.removeIf(field -> field.name().equals(name));
    }

    private int indexOf(String name) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }
}
