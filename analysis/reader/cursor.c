#include "analysis/reader/cursor.h"

#include <string.h>

const char *cursor_text(FileParser *parser, CXString string)
{
    const char *text = clang_getCString(string);
    const char *kept = arena_strndup(&parser->unit->arena, text ? text : "", text ? strlen(text) : 0);
    clang_disposeString(string);
    return kept;
}

const char *cursor_file_name(FileParser *parser, CXString path)
{
    g_autofree char *root = g_canonicalize_filename(parser->project->path, NULL);
    g_autofree char *whole = g_canonicalize_filename(cursor_text(parser, path), NULL);
    size_t length = strlen(root);
    const char *name = g_str_has_prefix(whole, root) && whole[length] == '/' ? whole + length + 1 : whole;
    return arena_strndup(&parser->unit->arena, name, strlen(name));
}

/* Where the semicolon after `end` ends, or `end` if something else comes first. */
static unsigned past_semicolon(const char *text, size_t size, unsigned end)
{
    for (size_t at = end; at < size; at++) {
        if (text[at] == ';')
            return (unsigned)at + 1;
        if (text[at] == '/' && at + 1 < size && (text[at + 1] == '*' || text[at + 1] == '/')) {
            const char *close = text[at + 1] == '*' ? "*/" : "\n";
            const char *found = memmem(text + at + 2, size - at - 2, close, strlen(close));
            at = found ? (size_t)(found - text) + strlen(close) - 1 : size;
        } else if (!g_ascii_isspace(text[at])) {
            break;
        }
    }
    return end;
}

Place cursor_place(FileParser *parser, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXFile file = NULL;
    Place place = {0};
    clang_getExpansionLocation(clang_getRangeStart(extent), &file, &place.line, NULL, &place.begin);
    clang_getExpansionLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &place.end);
    if (!parser->file_name || file != parser->file) {
        parser->file = file;
        parser->file_name = cursor_file_name(parser, clang_getFileName(file));
        parser->text_size = 0;
        parser->text = file ? clang_getFileContents(parser->translation, file, &parser->text_size) : NULL;
    }
    place.file = parser->file_name;
    /* A statement that ends in a macro's argument seems to end where the macro begins. */
    if (place.end <= place.begin && place.begin < parser->text_size) {
        const char *semicolon = memchr(parser->text + place.begin, ';', parser->text_size - place.begin);
        place.end = semicolon ? (uint32_t)(semicolon - parser->text) : place.begin;
    }
    place.end = past_semicolon(parser->text, parser->text_size, place.end);
    return place;
}

SyntaxKind cursor_scalar(CXType type, uint8_t *size)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    SyntaxKind kind = NODE_OTHER;
    if (type.kind >= CXType_Bool && type.kind <= CXType_ULongLong)
        kind = NODE_UINT;
    else if (type.kind >= CXType_Char_S && type.kind <= CXType_LongLong)
        kind = NODE_INT;
    else if (type.kind >= CXType_Float && type.kind <= CXType_LongDouble)
        kind = NODE_FLOAT;
    long long bytes = kind == NODE_OTHER ? 0 : clang_Type_getSizeOf(type);
    *size = (uint8_t)MIN(bytes, 8);
    return kind;
}

const ListShape *cursor_shape(FileParser *parser, CXType type)
{
    CXType canonical = clang_getCanonicalType(type);
    bool is_array = canonical.kind == CXType_ConstantArray || canonical.kind == CXType_IncompleteArray;
    if (!is_array && canonical.kind != CXType_Record)
        return NULL;

    ListShape *shape = ARENA_NEW(&parser->unit->arena, ListShape, 1);
    shape->is_array = is_array;
    if (is_array) {
        long long length = clang_getArraySize(canonical);
        shape->length = (uint32_t)CLAMP(length, 0, UINT32_MAX);
        CXType element = clang_getArrayElementType(type);
        type = element.kind == CXType_Invalid ? clang_getArrayElementType(canonical) : element;
    }
    shape->scalar = cursor_scalar(type, &shape->size);
    /* A structure goes by its own name, and a number by its typedef's. */
    canonical = clang_getCanonicalType(type);
    const char *name = cursor_text(parser, clang_getTypeSpelling(canonical.kind == CXType_Record ? canonical : type));
    const char *space = strrchr(name, ' ');
    shape->name = space ? space + 1 : name;
    return shape;
}

static guint hash_cursor(gconstpointer cursor)
{
    return clang_hashCursor(*(const CXCursor *)cursor);
}

static gboolean equal_cursors(gconstpointer a, gconstpointer b)
{
    return clang_equalCursors(*(const CXCursor *)a, *(const CXCursor *)b) != 0;
}

GHashTable *cursor_new_symbols(void)
{
    return g_hash_table_new_full(hash_cursor, equal_cursors, g_free, NULL);
}

SyntaxSymbol *cursor_symbol(FileParser *parser, CXCursor declaration)
{
    CXCursor key = clang_getCanonicalCursor(declaration);
    SyntaxSymbol *symbol = g_hash_table_lookup(parser->symbols, &key);
    if (symbol)
        return symbol;

    symbol = ARENA_NEW(&parser->unit->arena, SyntaxSymbol, 1);
    symbol->name = cursor_text(parser, clang_getCursorSpelling(declaration));
    symbol->external = clang_getCursorLinkage(declaration) == CXLinkage_External;
    if (declaration.kind == CXCursor_VarDecl) {
        symbol->lasting = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1;
        symbol->shape = cursor_shape(parser, clang_getCursorType(declaration));
    }
    g_hash_table_insert(parser->symbols, g_memdup2(&key, sizeof key), symbol);
    g_ptr_array_add(parser->unit->symbols, symbol);
    return symbol;
}
