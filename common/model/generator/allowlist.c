#include "common/model/generator/allowlist.h"

static bool is_offered(const Registry *registry, const char *name)
{
    const Provider *provider = g_tree_lookup(registry->providers, name);
    return provider && !provider->hidden;
}

/* Reads a condition up to its end or its closing bracket. The operators have one precedence, and go left to right. */
static bool evaluate(const Registry *registry, const char **at)
{
    bool result = true;
    for (char joint = '+';; joint = *(*at)++) {
        bool term = false;
        if (**at == '(') {
            ++*at;
            term = evaluate(registry, at);
            *at += **at == ')';
        } else {
            size_t length = strcspn(*at, "+,()");
            /* "STRUCTURE::feature" names a feature, which is taken to be there. */
            term = memchr(*at, ':', length) || is_offered(registry, g_strndup(*at, length));
            *at += length;
        }
        result = joint == '+' ? result && term : result || term;
        if (**at != '+' && **at != ',')
            return result;
    }
}

static bool holds(const Registry *registry, const char *condition)
{
    return !condition || evaluate(registry, &condition);
}

static void hide(Provider *provider, const char *reason)
{
    if (!provider->hidden && !provider->needed)
        provider->hidden = reason;
}

/* A command that it has only together with a hidden extension does not count against it. */
static void hide_for_commands(const Registry *registry, Provider *provider, bool conditional)
{
    for (unsigned i = 0; i < provider->commands->len; i++) {
        const Provided *provided = &g_array_index(provider->commands, Provided, i);
        const Function *function = g_tree_lookup(registry->functions, provided->command);
        if (function && function->support == SUPPORT_UNSUPPORTED && conditional == (provided->condition != NULL) &&
            holds(registry, provided->condition))
            hide(provider, g_strdup_printf("%s: %s", function->name, function->reason));
    }
}

/* The last name in a condition that does not hold, of those that are not offered. */
static const char *missing_from(const Registry *registry, const char *condition)
{
    const char *missing = condition;
    for (char **name = g_strsplit_set(condition, "+,()", 0); *name; name++)
        if (**name && !strchr(*name, ':') && !is_offered(registry, *name))
            missing = *name;
    return missing;
}

static void hide_dependents(const Registry *registry)
{
    for (bool changed = true; changed;) {
        changed = false;
        EACH_VALUE (Provider, provider, registry->providers)
            if (!provider->hidden && !provider->needed && !holds(registry, provider->depends)) {
                hide(provider, g_strdup_printf("it needs %s", missing_from(registry, provider->depends)));
                changed = true;
            }
    }
}

void allowlist_settle(Registry *registry)
{
    EACH_VALUE (Provider, provider, registry->providers) {
        hide_for_commands(registry, provider, false);
        if (!registry_knows(registry, provider->name))
            hide(provider, "the headers that projects build with do not have it");
    }
    hide_dependents(registry);
    EACH_VALUE (Provider, provider, registry->providers)
        hide_for_commands(registry, provider, true);
    hide_dependents(registry);
}

bool allowlist_hides_all(const Registry *registry, const char *providers)
{
    for (char **name = g_strsplit(providers, " ", 0); *name; name++)
        if (is_offered(registry, *name))
            return false;
    return *providers;
}
