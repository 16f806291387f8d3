// It is never run. patterns_test.cc compiles it at each level of optimisation, and holds each
// function to the comment above it, which lists its arrays as ARRAY:TYPE. An entry in brackets may
// be missing, since it depends on what the compiler inlines or describes.

#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <vector>

#if defined(__clang__)
#define PATTERN extern "C" __attribute__((noinline, used)) double
#else
#define PATTERN extern "C" __attribute__((noipa, used)) double
#endif

inline void Escape(const void* object) { asm volatile("" : : "r"(object) : "memory"); }

struct Particle {
  double x, y, mass;
  int tags[4];
};
struct Matrix {
  double* cells;
  long width;
};
struct Model {
  long count;
  double* first;
  float* second;
  std::vector<double> weights;
  std::vector<float> biases;
  std::vector<Particle> particles;
  std::vector<std::vector<double>> grid;
  std::unique_ptr<float[]> unique;
  std::span<const int> window;
  std::string text;
  Matrix left, right;
};

// clang describes a class only beside the code that constructs it.
Model* NewModel(int* ints) {
  return new Model{.weights = {1},
                   .biases = {1},
                   .particles = {{}},
                   .grid = {{1}},
                   .unique = std::make_unique<float[]>(9),
                   .window = {ints, 9}};
}

double* samples;
std::vector<float> levels(9);
int table[100];

// Arrays: Model.first:double; Model.second:float
PATTERN Members(Model* m) {
  for (long i = 0; i < m->count; ++i) m->first[i] += m->second[i];
  return 0;
}

// Arrays: Model.first:double
PATTERN HoistedAndStepped(Model* m) {
  double sum = 0;
  for (const double *p = m->first, *end = p + m->count; p != end; ++p) sum += *p;
  return sum;
}

// Arrays: Model.first:double
PATTERN SteppedAcrossCalls(Model* m, void (*visit)(double, long*)) {
  long seen = 0;
  for (const double* p = m->first; seen < 100; ++p) visit(*p, &seen);
  return 0;
}

// Arrays: a:double; b:float; c:int
PATTERN Parameters(double* a, const float* b, const int* c, long n) {
  for (long i = 0; i < n; ++i) a[i] += b[i] * static_cast<float>(c[i]);
  return 0;
}

// Arrays: a:double; b:double; c:double
PATTERN OfOneType(double* a, const double* b, const double* c, long n, long stride) {
  for (long i = 0; i < n; ++i) a[i * stride] = b[i * stride] + c[i * stride];
  return 0;
}

// Arrays: samples:double; levels:float; table:int
PATTERN Globals(long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += samples[i] + levels[i] + table[i];
  return sum;
}

// Arrays: hot:double; cold:float
PATTERN Locals(long n) {
  auto* const hot = static_cast<double*>(calloc(n, sizeof(double)));
  auto* const cold = static_cast<float*>(calloc(n, sizeof(float)));
  Escape(hot), Escape(cold);
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += hot[i] * cold[i];
  free(hot), free(cold);
  return sum;
}

// Arrays: Model.first:double
PATTERN JustAllocated(Model* m, long n) {
  m->first = static_cast<double*>(malloc(n * sizeof(double)));
  for (long i = 0; i < n; ++i) m->first[i] = static_cast<double>(i);
  return 0;
}

// Arrays: Model.weights:double; Model.biases:float
PATTERN Vectors(Model& m) {
  for (size_t i = 0; i < m.weights.size(); ++i) m.weights[i] += m.biases[i];
  return 0;
}

// Arrays: Model.weights:double; Model.biases:float
PATTERN RangeFor(const Model& m) {
  double sum = 0;
  for (const double weight : m.weights) sum += weight;
  for (const float& bias : m.biases) sum += bias;
  return sum;
}

// Arrays: Model.weights:double
PATTERN Iterators(Model& m) {
  for (auto it = m.weights.begin() + 1; it != m.weights.end(); it++) *it *= 3;
  return 0;
}

// Arrays: Model.weights:double
PATTERN Back(Model& m) { return m.weights.back(); }

// Arrays: Model.particles:Particle
PATTERN Structs(Model& m) {
  for (Particle& one : m.particles) one.x += one.mass;
  return 0;
}

// Arrays: all:Particle
PATTERN StructsWithArrays(const Particle* all, long i, long j) { return all[i].tags[j]; }

// Arrays: Model.grid[]:double; (Model.grid:std::vector<double, std::allocator<double> >)
PATTERN Nested(const Model& m, long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i) {
    for (long j = 0; j < n; ++j) sum += m.grid[i][j];
  }
  return sum;
}

// Arrays: rows:double*; rows[]:double
PATTERN Rows(double** rows, long i, long j) { return rows[i][j]; }

// Arrays: Model.unique:float; Model.window:int; Model.text:char
PATTERN Wrappers(const Model& m, long i) {
  return static_cast<double>(m.unique[i]) + m.window[i] + m.text[i];
}

// Arrays: values:int
PATTERN Span(std::span<const int> values) {
  double sum = 0;
  for (const int value : values) sum += value;
  return sum;
}

// Arrays: by_reference:double; by_value:float
PATTERN VectorParameters(const std::vector<double>& by_reference, std::vector<float> by_value,
                         long i) {
  return by_reference[i] + by_value[i];
}

// Arrays: own:double
PATTERN LocalVector(long n) {
  std::vector<double> own(n);
  Escape(&own);
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += own[i];
  return sum;
}

// Arrays: (own:double)
PATTERN LocalVectorInRegisters(long n, const int* at) {
  std::vector<double> own(n);
  for (long i = 0; i < n; ++i) own[(i * *at) % n] += 1;
  return own[n / 2];
}

// Arrays: Model.left.cells:double; Model.right.cells:double
PATTERN InnerStructs(const Model& m, long i) { return m.left.cells[i] + m.right.cells[i]; }

__attribute__((always_inline)) inline double Total(const double* values, long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += values[i];
  return sum;
}

// Arrays: Model.first:double; other:double
PATTERN Inlined(Model* m, const double* other, long n) {
  return Total(m->first, n) * Total(other, n);
}

// Neither member is sure.
// Arrays: either:double
PATTERN Either(Model* m, bool choice, long n) {
  const double* const either = choice ? m->first : m->left.cells;
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += either[i];
  return sum;
}

// Arrays: (now:double); (next:double)
PATTERN Swapped(Model* m, long n, long rounds) {
  double* now = m->first;
  double* next = m->left.cells;
  for (long round = 0; round < rounds; ++round) {
    for (long i = 1; i < n; ++i) next[i] = now[i] + now[i - 1];
    double* const old = now;
    now = next;
    next = old;
  }
  return 0;
}

struct Node {
  Node* next;
  double value;
  int counts[8];
};

// Arrays:
PATTERN List(const Node* node, long i) {
  double sum = 0;
  for (; node != nullptr; node = node->next) sum += node->value + node->counts[i];
  return sum;
}

// Arrays: nodes:Node*
PATTERN PointersToObjects(Node** nodes, long i) { return nodes[i]->value; }

// Arrays:
PATTERN OneObject(const double* number, const std::unique_ptr<Node>& node) {
  return *number + node->value;
}

int main() {}
