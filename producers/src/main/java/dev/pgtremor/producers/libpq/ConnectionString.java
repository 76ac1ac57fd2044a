package dev.pgtremor.producers.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** libpq's two forms of connection string: a URI, and a list of keyword=value. */
public final class ConnectionString {
    private static final Pattern URI_FORM =
            Pattern.compile("(?s)postgres(?:ql)?://(?:([^:@/]*)(?::([^@/]*))?@)?([^/?]*)(?:/([^?]*))?(?:\\?(.*))?");
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?s)(?:\\[(.*)]|([^:]*))(?::(.*))?");
    private static final Pattern KEYWORD =
            Pattern.compile("(?s)\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]|\\\\.)*+)'|((?:[^\\s\\\\]|\\\\.)*+))\\s*");

    private ConnectionString() {}

    /** The keywords in a connection string; a plain name is a database's. Errors never repeat the string. */
    public static Map<String, String> parse(String text) {
        Matcher uri = URI_FORM.matcher(text);
        if (uri.matches()) {
            return ofUri(uri);
        }
        if (text.contains("://")) {
            throw Failure.badInput("a database URI must begin with postgresql://");
        }
        if (!text.contains("=")) {
            return Map.of("dbname", text);
        }
        Map<String, String> keywords = new HashMap<>();
        Matcher keyword = KEYWORD.matcher(text);
        int end = 0;
        while (keyword.find()) {
            keywords.put(
                    keyword.group(1),
                    requireNonNullElse(keyword.group(2), keyword.group(3)).replaceAll("(?s)\\\\(.)", "$1"));
            end = keyword.end();
        }
        if (end < text.length()) {
            throw Failure.badInput(
                    "the connection string is not a list of keyword=value, from character " + (end + 1) + " on");
        }
        return keywords;
    }

    private static Map<String, String> ofUri(Matcher uri) {
        Map<String, String> keywords = new HashMap<>();
        put(keywords, "user", uri.group(1));
        put(keywords, "password", uri.group(2));
        put(keywords, "dbname", uri.group(4));
        List<String> hosts = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (String address : uri.group(3).split(",", -1)) {
            Matcher parts = HOST_AND_PORT.matcher(address);
            if (parts.matches()) {
                hosts.add(requireNonNullElse(parts.group(1), parts.group(2)));
                ports.add(requireNonNullElse(parts.group(3), ""));
            }
        }
        put(keywords, "host", String.join(",", hosts));
        put(keywords, "port", String.join(",", ports));
        for (String pair : requireNonNullElse(uri.group(5), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length == 2) {
                put(keywords, parts[0], parts[1]);
            }
        }
        return keywords;
    }

    private static void put(Map<String, String> keywords, String name, @Nullable String encoded) {
        try {
            if (encoded != null && !encoded.isEmpty()) {
                keywords.put(name, URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8));
            }
        } catch (IllegalArgumentException quotesTheText) {
            throw Failure.badInput("the " + name
                    + " in the database URI has a % that no two hexadecimal digits follow; write it as %25");
        }
    }
}
