/* Reading and writing JSON. Numbers keep every digit, whatever the locale is. */

#include "files.h"

typedef enum {
    FIRETEAM__NULL,
    FIRETEAM__BOOLEAN,
    FIRETEAM__NUMBER,
    FIRETEAM__STRING,
    FIRETEAM__ARRAY,
    FIRETEAM__OBJECT
} fireteam__json_kind;

typedef struct fireteam__json {
    fireteam__json_kind kind;
    char *key;     /* Its key, if it is in an object. */
    char *text;    /* A string, or a number as it was written. */
    double number; /* A number, or 1 for true. */
    int count;     /* How many items an array or object has. */
    struct fireteam__json *first, *next;
} fireteam__json;

#define FIRETEAM__MAX_JSON_DEPTH 32

static inline void fireteam__json_free(fireteam__json *value) {
    while (value) {
        fireteam__json *next = value->next;
        fireteam__json_free(value->first);
        free(value->key);
        free(value->text);
        free(value);
        value = next;
    }
}

/* Skips blanks, and then `word` if that is next. */
static inline bool fireteam__json_take(const char **at, const char *word) {
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, word, strlen(word)) != 0) return false;
    *at += strlen(word);
    return true;
}

/* The four digits of a \u escape, or -1. */
static inline long fireteam__json_hex(const char **at) {
    char digits[5] = "";
    if (strspn(*at, "0123456789abcdefABCDEF") < 4) return -1;
    memcpy(digits, *at, 4);
    *at += 4;
    return strtol(digits, NULL, 16);
}

/* Reads what follows a backslash, and appends it as UTF-8. */
static inline bool fireteam__json_escape(const char **at, fireteam__buffer *text) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (!**at) return false;
    char letter = *(*at)++;
    const char *known = strchr(letters, letter);
    long code = known ? meanings[known - letters] : letter == 'u' ? fireteam__json_hex(at) : -1;
    if (code >= 0xD800 && code < 0xDC00) { /* This is the first of a surrogate pair. */
        long low = fireteam__json_take(at, "\\u") ? fireteam__json_hex(at) : -1;
        code = low < 0xDC00 || low > 0xDFFF ? -1 : 0x10000 + ((code - 0xD800) << 10) + low - 0xDC00;
    }
    if (code <= 0) return false;
    static const int leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[5] = {(char)(leads[more] | code >> 6 * more)};
    for (int index = 1; index <= more; index++)
        bytes[index] = (char)(0x80 | (code >> 6 * (more - index) & 0x3F));
    fireteam__append(text, bytes);
    return true;
}

/* Reads a string whose opening quote has been taken. */
static inline bool fireteam__json_string(const char **at, char **result) {
    fireteam__buffer text = {NULL, 0, 0};
    bool sound = true;
    while (sound) {
        size_t plain = strcspn(*at, "\"\\\n");
        fireteam__append_bytes(&text, *at, plain);
        *at += plain;
        if (**at != '\\') break;
        ++*at;
        sound = fireteam__json_escape(at, &text);
    }
    *result = text.text;
    return sound && **at == '"' && fireteam__json_take(at, "\"");
}

static inline bool fireteam__json_number(const char **at, fireteam__json *value) {
    size_t length = strspn(*at, "+-.0123456789eE");
    value->text = fireteam__copy(*at, length);
    /* strtod expects the locale's own decimal mark. */
    fireteam__buffer local = {NULL, 0, 0};
    fireteam__append(&local, "");
    for (const char *letter = value->text; *letter; letter++) {
        if (*letter == '.') fireteam__append(&local, localeconv()->decimal_point);
        else fireteam__append_bytes(&local, letter, 1);
    }
    char *end;
    value->number = strtod(local.text, &end);
    bool sound = length && !*end && fireteam__is_finite(value->number);
    free(local.text);
    *at += length;
    return sound;
}

static inline bool fireteam__json_value(const char **at, fireteam__json *value, int depth) {
    if (fireteam__json_take(at, "null")) return true;
    value->kind = FIRETEAM__BOOLEAN;
    value->number = fireteam__json_take(at, "true");
    if (value->number > 0 || fireteam__json_take(at, "false")) return true;
    value->kind = FIRETEAM__STRING;
    if (fireteam__json_take(at, "\"")) return fireteam__json_string(at, &value->text);
    value->kind = FIRETEAM__NUMBER;
    bool is_object = fireteam__json_take(at, "{");
    if (!is_object && !fireteam__json_take(at, "[")) return fireteam__json_number(at, value);

    value->kind = is_object ? FIRETEAM__OBJECT : FIRETEAM__ARRAY;
    const char *close = is_object ? "}" : "]";
    if (depth >= FIRETEAM__MAX_JSON_DEPTH) return false;
    if (fireteam__json_take(at, close)) return true;
    fireteam__json **link = &value->first;
    do {
        fireteam__json *item = *link = FIRETEAM__NEW(fireteam__json, 0);
        link = &item->next;
        value->count++;
        if (is_object && !(fireteam__json_take(at, "\"") && fireteam__json_string(at, &item->key) &&
                           fireteam__json_take(at, ":")))
            return false;
        if (!fireteam__json_value(at, item, depth + 1)) return false;
    } while (fireteam__json_take(at, ","));
    return fireteam__json_take(at, close);
}

static inline fireteam__json *fireteam__json_parse(const char *text, fireteam_error *error) {
    const char *at = text;
    fireteam__json *value = FIRETEAM__NEW(fireteam__json, 0);
    fireteam__json_take(&at, "\xEF\xBB\xBF"); /* Some editors begin with a byte order mark. */
    if (fireteam__json_value(&at, value, 0) && fireteam__json_take(&at, "") && !*at) return value;
    int line = 1;
    for (; text < at; text++) line += *text == '\n';
    fireteam__fail(error, "line %d: this is not JSON, or it is damaged or cut off", line);
    fireteam__json_free(value);
    return NULL;
}

/* An object's member, or NULL if it is missing. `object` may be NULL. */
static inline const fireteam__json *fireteam__json_member(const fireteam__json *object,
                                                          const char *key) {
    if (!object || object->kind != FIRETEAM__OBJECT) return NULL;
    const fireteam__json *item = object->first;
    while (item && strcmp(item->key, key) != 0) item = item->next;
    return item;
}

/* The same, but NULL too if the member is of another kind. */
static inline const fireteam__json *fireteam__json_get(const fireteam__json *object,
                                                       const char *key, fireteam__json_kind kind) {
    const fireteam__json *item = fireteam__json_member(object, key);
    return item && item->kind == kind ? item : NULL;
}

/* An object's number, or NaN, which fireteam__is_within refuses. */
static inline double fireteam__json_get_number(const fireteam__json *object, const char *key) {
    const fireteam__json *item = fireteam__json_get(object, key, FIRETEAM__NUMBER);
    return item ? item->number : fireteam__nan();
}

/* An object's string, or "". */
static inline const char *fireteam__json_get_text(const fireteam__json *object, const char *key) {
    const fireteam__json *item = fireteam__json_get(object, key, FIRETEAM__STRING);
    return item ? item->text : "";
}

/* Whether the file says which format it has. */
static inline bool fireteam__json_has_format(const fireteam__json *file) {
    return fireteam__is_within(fireteam__json_get_number(file, "format"), 1, DBL_MAX);
}

/* Refuses a file that a later release wrote, before its contents can be misread. */
static inline bool fireteam__json_check_format(const fireteam__json *file, int supported,
                                               fireteam_error *error) {
    double format = fireteam__json_get_number(file, "format");
    if (fireteam__is_nan(format) || format <= supported) return true;
    return fireteam__fail(error,
                          "this is format %g, and this runtime reads up to format %d; "
                          "take the runtime of a later fireteam",
                          format, supported);
}

static inline void fireteam__write_string(fireteam__buffer *out, const char *text) {
    fireteam__append(out, "\"");
    for (; *text; text++) {
        char letter[8] = {*text};
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            snprintf(letter, sizeof letter, "\\u%04x", (unsigned char)*text);
        fireteam__append(out, letter);
    }
    fireteam__append(out, "\"");
}

/* Seventeen digits are enough to give the same double back. The number must be finite. */
static inline void fireteam__write_number(fireteam__buffer *out, double number) {
    char digits[40];
    snprintf(digits, sizeof digits, "%.17g", number);
    const char *point = localeconv()->decimal_point, *mark = strstr(digits, point);
    if (mark) {
        fireteam__append_bytes(out, digits, (size_t)(mark - digits));
        fireteam__append(out, ".");
    }
    fireteam__append(out, mark ? mark + strlen(point) : digits);
}

/* Begins an item of an array or an object, with a comma unless it is the first. */
static inline void fireteam__write_comma(fireteam__buffer *out) {
    if (!strchr("[{", out->text[out->length - 1])) fireteam__append(out, ",");
}

static inline void fireteam__write_key(fireteam__buffer *out, const char *key) {
    fireteam__write_comma(out);
    fireteam__write_string(out, key);
    fireteam__append(out, ":");
}

static inline void fireteam__write_member(fireteam__buffer *out, const char *key, double number) {
    fireteam__write_key(out, key);
    fireteam__write_number(out, number);
}

static inline void fireteam__write_names(fireteam__buffer *out, const char *key,
                                         const char *const *names) {
    fireteam__write_key(out, key);
    fireteam__append(out, "[");
    for (; names && *names; names++) {
        fireteam__write_comma(out);
        fireteam__write_string(out, *names);
    }
    fireteam__append(out, "]");
}
