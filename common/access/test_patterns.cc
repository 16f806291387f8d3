// It is never run. patterns_test.cc compiles it, and holds each function to the comment above it,
// which lists all that the function touches as [VARIABLE:]TYPE[.MEMBER], in any order. `?` is for
// an access that must stay unknown. The compiler's own data and spills are left out.

#include <atomic>
#include <memory>
#include <vector>

#if defined(__clang__)
#define PATTERN extern "C" __attribute__((noinline, used)) long
#else
#define PATTERN extern "C" __attribute__((noipa, used)) long
#endif

struct S {
  long a, b;
  S* next;
  long array[8];
  unsigned x : 3, y : 5;
};
S global;
S table[64];
thread_local S own;

// It keeps an object in memory.
inline void Escape(const void* object) { asm volatile("" : : "r"(object) : "memory"); }

// Touches: S.b
PATTERN Plain(S* p) { return p->b; }

// Touches: S.next; S.b
PATTERN Chain(S* p) { return p->next->next->b; }

// Touches: global:S.b
PATTERN Global() { return global.b; }

// Touches: S.array[]
PATTERN MemberArray(S* p, long i) { return p->array[i]; }

// Touches: S.b
PATTERN Reference(S& r) { return r.b; }

struct Base {
  long inherited;
};
struct Second {
  long other;
};
struct Derived : Base, Second {
  long added;
};

// Touches: Derived.inherited; Derived.other; Derived.added
PATTERN BaseMembers(Derived* p) { return p->inherited + p->other + p->added; }

class Inner {
 public:
  long a, b;
};
struct Outer {
  long first;
  Inner inner;
};

// Touches: Outer.inner.b
PATTERN ClassMember(Outer* p) { return p->inner.b; }

struct Shelf {
  std::vector<S> items;
  std::unique_ptr<S> unique;
  std::shared_ptr<S> shared;
};

// clang describes a class only beside the code that constructs it.
Shelf* NewShelf() { return new Shelf{std::vector<S>(1), nullptr, nullptr}; }

// Touches: Shelf.items._M_impl._M_start; S.b
PATTERN Vector(Shelf* p, long i) { return p->items[i].b; }

// Touches: Shelf.items._M_impl._M_start; Shelf.items._M_impl._M_finish; S.b
PATTERN VectorLoop(const Shelf& shelf) {
  long product = 1;
  for (const S& item : shelf.items) product = (product * item.b) ^ 1;
  return product;
}

// Touches: Shelf.unique._M_t._M_t._M_head_impl; S.b
PATTERN UniquePointer(Shelf* p) { return p->unique->b; }

// Touches: Shelf.shared._M_ptr; S.b
PATTERN SharedPointer(Shelf* p) { return p->shared->b; }

// This file declares an array of S.
// Touches: S.b
PATTERN ConstantIndex(S* p) { return p[1].b; }

// Touches: table:S.b
PATTERN GlobalIndex(long i) { return table[i].b; }

// Touches: own:S.b
PATTERN ThreadLocal() { return own.b; }

// Touches: S.b
PATTERN CastToVariable(void* opaque) {
  const S* const p = static_cast<S*>(opaque);
  return p->b;
}

// No type is named for the pointer, in DWARF or anywhere else.
// Touches: ?
PATTERN BareCast(void* opaque) { return static_cast<S*>(opaque)->b; }

// Touches: S.b
PATTERN VariableIndex(S* p, long i) { return p[i].b; }

struct Shape {
  virtual ~Shape();
  virtual S* Find() = 0;
  long sides;
};
Shape::~Shape() = default;

// Touches: Shape._vptr; S.b
PATTERN VirtualCall(Shape* p) { return p->Find()->b; }

// Touches: S.a; S.b; S.next; S.array[]
PATTERN JumpTable(S* p, int choice) {
  switch (choice) {
    case 0:
      return p->a + 1;
    case 1:
      return p->b * 3;
    case 2:
      return p->next->a - 5;
    case 3:
      return p->array[1] ^ 7;
    case 4:
      return p->array[5] / 9;
    case 5:
      return p->next->b | 11;
    default:
      return 0;
  }
}

struct Cell {
  long tag;
  union {
    long integer;
    double real;
    S* object;
    short small;
    long (*function)();
  } value;
};

// Touches: Cell.value.small
PATTERN UnionByWidth(Cell* p) { return p->value.small; }

// Touches: Cell.value.real
PATTERN UnionAsFloat(Cell* p) { return static_cast<long>(p->value.real); }

// Touches: Cell.value.object; S.b
PATTERN UnionAsPointer(Cell* p) { return p->value.object->b; }

// Touches: Cell.value.function
PATTERN UnionAsFunction(Cell* p) { return p->value.function() + 1; }

// Touches: Cell.value.integer
PATTERN UnionAsInteger(Cell* p) { return p->value.integer * 1000; }

// Touches: Cell.value
PATTERN UnionUndecided(Cell* p) { return p->value.integer; }

// Touches: S.x
PATTERN FirstBitField(S* p) { return p->x; }

// Touches: S.y
PATTERN SecondBitField(S* p) { return p->y; }

// Touches: S.y
PATTERN StoredBitField(S* p, unsigned y) { return p->y = y, 0; }

namespace n1 {
struct T {
  long p, q;
};
}  // namespace n1
namespace n2 {
struct T {
  long r, s;
};
}  // namespace n2

// Touches: n1::T.q; n2::T.s
PATTERN Namespaces(n1::T* first, n2::T* second) { return first->q + second->s; }

// Touches: local:S.a; local:S.b
PATTERN OnStack(long a) {
  S local;
  local.a = a;
  Escape(&local);
  return local.b;
}

struct alignas(64) Wide {
  long a, b;
};

// Touches: local:Wide.a; local:Wide.b
PATTERN OnAlignedStack(long a) {
  Wide local;
  local.a = a;
  Escape(&local);
  return local.b;
}

// Touches: S.next
extern "C" __attribute__((noinline)) S* Successor(S* p) { return Escape(p), p->next; }

// Touches: S.b
PATTERN CallResult(S* p) { return Successor(p)->b; }

// Touches: S.next; S.b
PATTERN Spilled(S* p) {
  S* const next = p->next;
  S* const last = next->next;  // Only one of the two can stay in %rbp.
  asm volatile("" ::
                   : "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12",
                     "r13", "r14", "r15", "memory");
  return next->b + last->b;
}

template <typename Value>
struct Table {
  struct Entry {
    int key;
    Value value;
  };
  const Value& At(long i) const { return entries[i].value; }

  long count;
  Entry entries[16];
};

// Touches: Table<double>.entries[].key; Table<double>.entries[].value
PATTERN InlinedTemplate(const Table<double>& p, long i) {
  return p.entries[i].key + static_cast<long>(p.At(i));
}

struct Text {
  long length;
  char bytes[1];
};

// Touches: Text.bytes[]
PATTERN OpenEnded(Text* p) { return p->bytes[40]; }

// The pointer may be to either, which have nothing in common.
// Touches: ?
PATTERN EitherType(n1::T* first, double* second, bool choice) {
  void* const either = choice ? static_cast<void*>(first) : second;
  Escape(nullptr);
  return static_cast<long*>(either)[1];
}

struct Link {
  Link *next, *previous;
};
struct Task {
  long id;
  Link link;
  long weight;
};
Task task;

// Both offsets would fit an array of links too.
// Touches: ?
PATTERN ContainerOf(Link* link) {
  return reinterpret_cast<long*>(link)[-1] + reinterpret_cast<long*>(link)[2];
}

struct Header {
  long length, kind;
};

// Touches: ?
PATTERN Payload(Header* header) { return reinterpret_cast<long*>(header + 1)[1]; }

// Touches: ?
PATTERN IndexedPayload(Header* header, long i) { return reinterpret_cast<long*>(header + 1)[i]; }

// The ints show that no array of headers follows.
// Touches: Header.kind; ?
PATTERN PairsAsPayload(Header* header, long i) {
  return header->kind +
         (reinterpret_cast<long*>(header + 1)[2 * i] * reinterpret_cast<int*>(header + 1)[i]);
}

struct Counted {
  long count;
};

// Touches: ?
PATTERN PayloadOfTheHeadersSize(Counted* p, long i) { return reinterpret_cast<long*>(p + 1)[i]; }

struct Label {
  char text[8];
  long length;
};

// Touches: ?
PATTERN BytesAsPayload(Label* label, long i) { return reinterpret_cast<char*>(label + 1)[i]; }

struct Slot {
  long key, value;
};

// Touches: Slot.value
PATTERN NextElement(Slot* slots, long i) { return slots[i + 1].value; }

// Touches: Slot.key; Slot.value
PATTERN ConstantIndexBesideAnother(Slot* slots, long i) { return slots[i].key + slots[3].value; }

// Touches: Slot.value
PATTERN PreviousElement(Slot* top) { return top[-1].value; }

struct Point {
  long x, y;
};
std::vector<Point> NewPoints() { return std::vector<Point>(3); }

// Touches: Point.y
PATTERN ConstantIndexInVector(const Point* points) { return points[2].y; }

struct Tree {
  long key;
  Tree *left, *right;
};

// Touches: Tree; Tree.key
PATTERN EitherChild(Tree* tree, bool is_right) { return (&tree->left)[is_right]->key; }

// Touches: Tree
PATTERN Repeated(Tree* tree, long words) {
  asm volatile("rep stosq" : : "D"(tree), "c"(words), "a"(0) : "memory");
  return 0;
}

struct Counters {
  std::atomic<long> reads, writes;
};

// Touches: Counters.writes._M_i
PATTERN Atomic(Counters& counters) { return counters.writes.fetch_add(1); }

struct Shared {
  long first, second;
};
struct Extra {
  long count, cells[4];
};
struct Left : virtual Shared {
  long left;
};
struct Right : virtual Shared, virtual Extra {
  char right[24];
};
struct Diamond : Left, Right {
  long own;
};
Diamond diamond;

// Where a virtual base lies depends on the object, so the base is the outermost type that is known.
// Touches: Left._vptr; Shared.second; Left.left
PATTERN VirtualBase(Left* p) { return p->second + p->left; }

// The bytes of `right` would fit the sum of the pointer and any number.
// Touches: Right._vptr; Extra.count
PATTERN SecondVirtualBase(Right* p) { return p->count; }

// DWARF gives no place for a base of a base.
// Touches: Diamond._vptr; Shared.first; Extra.count
PATTERN IndirectVirtualBase(Diamond* p) { return p->first * p->count; }

// Touches: Diamond._vptr; Extra.cells[]
PATTERN ArrayInVirtualBase(Diamond* p, long i) { return p->cells[i]; }

struct Interface {
  virtual ~Interface();
};
struct Service : virtual Interface, virtual Shared {
  ~Service() override;
  long calls;
};
Interface::~Interface() = default;
Service::~Service() = default;

// It shares the pointer to its vtable with Interface.
// Touches: Service._vptr; Shared.second
PATTERN BesideAnInterface(Service* p) { return p->second; }

struct Less {};
struct Sorted {
  [[no_unique_address]] Less less;
  char flag;
  long key;
};

// Touches: Sorted.flag; Sorted.key
PATTERN BesideAnEmptyMember(Sorted* p) { return p->flag + p->key; }

int main() {}
