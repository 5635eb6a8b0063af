/* Runs libclang on one file, and finds its definitions, symbols, types and places. */
#include "analysis/reader/lower.h"

#include <string.h>

const char *lower_keep(Lowerer *lowerer, CXString string)
{
    const char *text = clang_getCString(string);
    const char *kept = arena_strndup(&lowerer->unit->arena, text ? text : "", text ? strlen(text) : 0);
    clang_disposeString(string);
    return kept;
}

/* The name of a file from the project's root, or its whole path if it lies outside. */
static const char *file_name(Lowerer *lowerer, CXString path)
{
    g_autofree char *root = g_canonicalize_filename(lowerer->project->path, NULL);
    g_autofree char *whole = g_canonicalize_filename(lower_keep(lowerer, path), NULL);
    size_t length = strlen(root);
    const char *name = g_str_has_prefix(whole, root) && whole[length] == '/' ? whole + length + 1 : whole;
    return arena_strndup(&lowerer->unit->arena, name, strlen(name));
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

Place lower_place(Lowerer *lowerer, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    CXFile file = NULL;
    Place place = {0};
    clang_getExpansionLocation(clang_getRangeStart(extent), &file, &place.line, NULL, &place.begin);
    clang_getExpansionLocation(clang_getRangeEnd(extent), NULL, NULL, NULL, &place.end);
    if (!lowerer->file_name || file != lowerer->file) {
        lowerer->file = file;
        lowerer->file_name = file_name(lowerer, clang_getFileName(file));
        lowerer->text_size = 0;
        lowerer->text = file ? clang_getFileContents(lowerer->translation, file, &lowerer->text_size) : NULL;
    }
    place.file = lowerer->file_name;
    /* A statement that ends in a macro's argument seems to end where the macro begins. */
    if (place.end <= place.begin && place.begin < lowerer->text_size) {
        const char *semicolon = memchr(lowerer->text + place.begin, ';', lowerer->text_size - place.begin);
        place.end = semicolon ? (uint32_t)(semicolon - lowerer->text) : place.begin;
    }
    place.end = past_semicolon(lowerer->text, lowerer->text_size, place.end);
    return place;
}

NodeKind lower_scalar(CXType type, uint8_t *size)
{
    type = clang_getCanonicalType(type);
    if (type.kind == CXType_Enum)
        type = clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
    NodeKind kind = NODE_OTHER;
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

const ListShape *lower_shape(Lowerer *lowerer, CXType type)
{
    CXType canonical = clang_getCanonicalType(type);
    bool is_array = canonical.kind == CXType_ConstantArray || canonical.kind == CXType_IncompleteArray;
    if (!is_array && canonical.kind != CXType_Record)
        return NULL;

    ListShape *shape = ARENA_NEW(&lowerer->unit->arena, ListShape, 1);
    shape->is_array = is_array;
    if (is_array) {
        long long length = clang_getArraySize(canonical);
        shape->length = (uint32_t)CLAMP(length, 0, UINT32_MAX);
        CXType element = clang_getArrayElementType(type);
        type = element.kind == CXType_Invalid ? clang_getArrayElementType(canonical) : element;
    }
    shape->scalar = lower_scalar(type, &shape->size);
    /* A structure goes by its own name, and a number by its typedef's. */
    canonical = clang_getCanonicalType(type);
    const char *name = lower_keep(lowerer, clang_getTypeSpelling(canonical.kind == CXType_Record ? canonical : type));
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

Symbol *lower_symbol(Lowerer *lowerer, CXCursor declaration)
{
    CXCursor key = clang_getCanonicalCursor(declaration);
    Symbol *symbol = g_hash_table_lookup(lowerer->symbols, &key);
    if (symbol)
        return symbol;

    symbol = ARENA_NEW(&lowerer->unit->arena, Symbol, 1);
    symbol->name = lower_keep(lowerer, clang_getCursorSpelling(declaration));
    symbol->external = clang_getCursorLinkage(declaration) == CXLinkage_External;
    if (declaration.kind == CXCursor_VarDecl) {
        symbol->lasting = clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1;
        symbol->shape = lower_shape(lowerer, clang_getCursorType(declaration));
    }
    g_hash_table_insert(lowerer->symbols, g_memdup2(&key, sizeof key), symbol);
    g_ptr_array_add(lowerer->unit->symbols, symbol);
    return symbol;
}

static enum CXChildVisitResult find_body(CXCursor cursor, CXCursor parent, CXClientData body)
{
    (void)parent;
    if (cursor.kind == CXCursor_CompoundStmt)
        *(CXCursor *)body = cursor;
    return CXChildVisit_Continue;
}

static const char *pass_of(Arena *arena, const char *name)
{
    const char *ending = g_strrstr(name, "_part_"), *number = ending ? ending + strlen("_part_") : "";
    bool continues = *number && !number[strspn(number, "0123456789")];
    return continues ? arena_strndup(arena, name, (size_t)(ending - name)) : name;
}

static void define_function(Lowerer *lowerer, CXCursor cursor, Place place)
{
    Arena *arena = &lowerer->unit->arena;
    Symbol *symbol = lower_symbol(lowerer, cursor);
    symbol->function = ARENA_NEW(arena, Function, 1);
    *symbol->function = (Function){.name = symbol->name, .pass = pass_of(arena, symbol->name), .place = place};

    int count = clang_Cursor_getNumArguments(cursor);
    symbol->parameter_count = (uint32_t)MAX(count, 0);
    symbol->parameters = ARENA_NEW(arena, Symbol *, symbol->parameter_count);
    for (uint32_t i = 0; i < symbol->parameter_count; i++)
        symbol->parameters[i] = lower_symbol(lowerer, clang_Cursor_getArgument(cursor, i));

    CXCursor body = clang_getNullCursor();
    clang_visitChildren(cursor, find_body, &body);
    symbol->definition = ARENA_NEW(arena, Node, 1);
    *symbol->definition = lower_node(lowerer, body);
}

static enum CXChildVisitResult visit_definition(CXCursor cursor, CXCursor parent, CXClientData user)
{
    (void)parent;
    Lowerer *lowerer = user;
    bool is_function = cursor.kind == CXCursor_FunctionDecl && clang_isCursorDefinition(cursor);
    bool is_variable =
        cursor.kind == CXCursor_VarDecl && !clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor));
    if (!(is_function || is_variable) || clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    Place place = lower_place(lowerer, cursor);
    if (g_str_has_prefix(place.file, "harness/"))
        return CXChildVisit_Continue;

    lowerer->definition = cursor;
    lowerer->definition_text = NULL;
    if (is_function)
        define_function(lowerer, cursor, place);
    else
        lower_symbol(lowerer, cursor)->definition = lower_initializer(lowerer, cursor);
    return CXChildVisit_Continue;
}

static void find_failure(Lowerer *lowerer)
{
    unsigned count = clang_getNumDiagnostics(lowerer->translation);
    for (unsigned i = 0; i < count && !lowerer->unit->failure; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(lowerer->translation, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            CXFile file = NULL;
            unsigned line = 0, column = 0;
            clang_getExpansionLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, &column, NULL);
            const char *name = file_name(lowerer, clang_getFileName(file));
            g_autofree char *path = name[0] == '/' ? g_strdup(name) : project_file(lowerer->project, name);
            lowerer->unit->failure = g_strdup_printf("%s:%u:%u: error: %s", path, line, column,
                                                     lower_keep(lowerer, clang_getDiagnosticSpelling(diagnostic)));
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

/* Making the first index sets up state for the whole process, and is not safe from two threads. */
static CXIndex create_index(void)
{
    static GMutex lock;
    g_mutex_lock(&lock);
    CXIndex index = clang_createIndex(0, 0);
    g_mutex_unlock(&lock);
    return index;
}

void syntax_parse(Unit *unit, const Project *project)
{
    g_autofree char *root = g_canonicalize_filename(project->path, NULL);
    g_autofree char *path = g_build_filename(root, unit->file, NULL);
    g_autofree char *sources = g_strdup_printf("-I%s/src", root);
    g_autofree char *harness = g_strdup_printf("-I%s/harness", root);
    g_autofree char *backend = g_strdup_printf("-I%s/harness/%s", root, project->api->name);
    const char *const arguments[] = {
        "-std=gnu11",      "-DFRAME2C_READER",    "-Wno-everything", "-Werror=implicit-function-declaration",
        "-ferror-limit=1", "-fno-spell-checking", sources,           harness,
        backend,
    };

    unit->symbols = g_ptr_array_new();
    CXIndex index = create_index();
    Lowerer lowerer = {
        .unit = unit,
        .project = project,
        .symbols = g_hash_table_new_full(hash_cursor, equal_cursors, g_free, NULL),
        .cursors = g_array_new(false, false, sizeof(CXCursor)),
    };
    if (clang_parseTranslationUnit2(index, path, arguments, COUNT_OF(arguments), NULL, 0, CXTranslationUnit_None,
                                    &lowerer.translation) != CXError_Success) {
        unit->failure = g_strdup_printf("%s/%s: error: libclang cannot read the file", project->path, unit->file);
    } else {
        find_failure(&lowerer);
        if (!unit->failure)
            clang_visitChildren(clang_getTranslationUnitCursor(lowerer.translation), visit_definition, &lowerer);
        clang_disposeTranslationUnit(lowerer.translation);
    }
    g_array_unref(lowerer.cursors);
    g_hash_table_unref(lowerer.symbols);
    clang_disposeIndex(index);
}

void syntax_finish(Unit *unit)
{
    g_clear_pointer(&unit->symbols, g_ptr_array_unref);
    g_clear_pointer(&unit->failure, g_free);
}
