/* A treap, whose priorities are hashes of the nodes' addresses. */
#include "capture/vulkan/base/intervals.h"

#include "capture/vulkan/base/hash.h"

static bool precedes(const Interval *a, const Interval *b)
{
    return a->range.begin != b->range.begin ? a->range.begin < b->range.begin : (uintptr_t)a < (uintptr_t)b;
}

static bool is_above(const Interval *a, const Interval *b)
{
    return HASH((uintptr_t)a) > HASH((uintptr_t)b);
}

static Interval *measure(Interval *node)
{
    node->furthest = node->range.end;
    if (node->left && node->left->furthest > node->furthest)
        node->furthest = node->left->furthest;
    if (node->right && node->right->furthest > node->furthest)
        node->furthest = node->right->furthest;
    return node;
}

/* All of `left` precedes all of `right`. */
static Interval *join(Interval *left, Interval *right)
{
    if (!left || !right)
        return left ? left : right;
    if (is_above(left, right)) {
        left->right = join(left->right, right);
        return measure(left);
    }
    right->left = join(left, right->left);
    return measure(right);
}

/* Parts a tree into what precedes the key and what follows it. The key itself goes to neither. */
static void split(Interval *node, const Interval *key, Interval **left, Interval **right)
{
    if (!node || node == key) {
        *left = node ? node->left : NULL;
        *right = node ? node->right : NULL;
    } else if (precedes(node, key)) {
        split(node->right, key, &node->right, right);
        *left = measure(node);
    } else {
        split(node->left, key, left, &node->left);
        *right = measure(node);
    }
}

void intervals_add(Intervals *intervals, Interval *interval)
{
    Interval *left, *right;
    split(intervals->root, interval, &left, &right);
    interval->left = interval->right = NULL;
    intervals->root = join(join(left, measure(interval)), right);
}

void intervals_remove(Intervals *intervals, Interval *interval)
{
    Interval *left, *right;
    split(intervals->root, interval, &left, &right);
    intervals->root = join(left, right);
}

static Interval *find(Interval *node, const Interval *after, Range range)
{
    for (; node && node->furthest > range.begin; node = node->right) {
        bool is_later = !after || precedes(after, node);
        Interval *earlier = is_later ? find(node->left, after, range) : NULL;
        if (earlier || node->range.begin >= range.end)
            return earlier;
        if (is_later && node->range.end > range.begin)
            return node;
    }
    return NULL;
}

Interval *intervals_next(const Intervals *intervals, const Interval *after, Range range)
{
    return range_is_empty(range) ? NULL : find(intervals->root, after, range);
}
