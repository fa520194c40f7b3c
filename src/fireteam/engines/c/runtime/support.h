/* Errors, memory, text and lists of names. */

#include "numbers.h"

/* A function that fails returns NULL or false, and says why here. You may pass NULL for it. */
typedef struct {
    char message[400];
} fireteam_error;

/* Sets the message, and returns false so that a caller can pass the failure on in one line. */
static inline bool fireteam__fail(fireteam_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error) vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

/* Puts "place: " before the message. */
static inline bool fireteam__fail_at(fireteam_error *error, const char *place) {
    if (!error) return false;
    fireteam_error cause = *error;
    return fireteam__fail(error, "%.150s: %.240s", place, cause.message);
}

/* Every block is small, so a game that cannot have one is lost anyway, and is ended. */
static inline void *fireteam__checked(void *block) {
    if (!block) {
        fputs("fireteam: out of memory\n", stderr);
        abort();
    }
    return block;
}

/* An array of zeros. */
#define FIRETEAM__NEW(type, count)                                                                 \
    ((type *)fireteam__checked(calloc((size_t)(count) + 1, sizeof(type))))

/* Text that grows. Start it as {NULL, 0, 0}, and free `text` afterwards. */
typedef struct {
    char *text;
    size_t length, room;
} fireteam__buffer;

static inline void fireteam__append_bytes(fireteam__buffer *buffer, const char *bytes,
                                          size_t count) {
    if (buffer->length + count >= buffer->room) {
        buffer->room = 2 * (buffer->length + count) + 1;
        buffer->text = (char *)fireteam__checked(realloc(buffer->text, buffer->room));
    }
    memcpy(buffer->text + buffer->length, bytes, count);
    buffer->length += count;
    buffer->text[buffer->length] = '\0';
}

static inline void fireteam__append(fireteam__buffer *buffer, const char *text) {
    fireteam__append_bytes(buffer, text, strlen(text));
}

static inline char *fireteam__copy(const char *text, size_t length) {
    return (char *)memcpy(FIRETEAM__NEW(char, length), text, length);
}

/* The length of a list that ends with NULL. A missing list is empty. */
static inline int fireteam__count(const char *const *names) {
    int count = 0;
    while (names && names[count]) count++;
    return count;
}

/* A name's position in a list that ends with NULL, or -1. */
static inline int fireteam__find(const char *const *names, const char *name) {
    for (int index = 0; name && names && names[index]; index++)
        if (strcmp(names[index], name) == 0) return index;
    return -1;
}
