package dev.once.internal.request;

import dev.once.internal.json.JsonValue;
import dev.once.internal.json.MalformedException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.security.Principal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.multipart.MultipartRequest;
import org.springframework.web.util.UrlPathHelper;

/**
 * What tells one request from another.
 *
 * @param id a digest of the key and its scope: caller, method and path
 * @param fingerprint a digest of what the request asks for: its parameters, files and body
 */
record KeyedRequest(UUID id, String key, String caller, String method, String path, UUID fingerprint) {
    private static final UrlPathHelper PATHS = new UrlPathHelper();

    static {
        // Matrix variables are part of what is asked for. A jsessionid is removed all the same.
        PATHS.setRemoveSemicolonContent(false);
    }

    static KeyedRequest of(HttpServletRequest request, byte[] body, Endpoint endpoint) throws IOException {
        List<String> keys = new ArrayList<>(Collections.list(request.getHeaders(KeyText.HEADER)));
        Map<String, String[]> parameters = new TreeMap<>(request.getParameterMap());
        Collections.addAll(keys, parameters.getOrDefault(KeyText.FIELD, new String[0]));
        parameters.keySet().removeAll(endpoint.ignoredParameters());

        Digest content = new Digest().add(parameters.size());
        parameters.forEach((name, values) -> {
            content.add(name).add(values.length);
            List.of(values).forEach(content::add);
        });
        if (request instanceof MultipartRequest multipart) {
            addFiles(multipart, endpoint, content);
        } else if (!isJson(request.getContentType()) || !addJson(body, endpoint, content, keys)) {
            content.add("bytes").add(body);
        }

        String key = KeyText.of(keys);
        Principal principal = request.getUserPrincipal();
        String caller = principal == null ? "" : principal.getName();
        String method = request.getMethod();
        String path = PATHS.getPathWithinApplication(request);
        UUID id = new Digest().add(caller).add(method).add(path).add(key).finish();
        return new KeyedRequest(id, key, caller, method, path, content.finish());
    }

    private static boolean isJson(@Nullable String contentType) {
        String type =
                contentType == null ? "" : contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
        return type.endsWith("/json") || type.endsWith("+json");
    }

    /** False if the body is not strict JSON. The controller may take it all the same, so its bytes count then. */
    private static boolean addJson(byte[] body, Endpoint endpoint, Digest content, List<String> keys) {
        try {
            JsonValue json = endpoint.scanner().scan(body);
            long fingerprint = json.fingerprintWithout(endpoint.ignoredFields());
            JsonValue key = json.isObject() ? json.member(KeyText.FIELD) : null;
            if (key != null) {
                if (!key.isString() && !key.isNumber()) {
                    throw KeyText.unusable("The field %s must be a string.".formatted(KeyText.FIELD));
                }
                keys.add(key.scalar());
            }
            content.add("json").add(fingerprint);
            return true;
        } catch (MalformedException e) {
            return false;
        }
    }

    private static void addFiles(MultipartRequest request, Endpoint endpoint, Digest content) throws IOException {
        for (List<MultipartFile> files : new TreeMap<>(request.getMultiFileMap()).values()) {
            for (MultipartFile file : files) {
                if (!endpoint.ignoredParameters().contains(file.getName())) {
                    content.add(file.getName()).add(String.valueOf(file.getOriginalFilename()));
                    content.add(file.getSize(), file.getInputStream());
                }
            }
        }
    }
}
