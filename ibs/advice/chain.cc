#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/ibs/advice/patterns.h"
#include "pmukit/ibs/advice/words.h"

namespace pmukit::ibs::internal {
namespace {

using Kind = Course::Kind;

// With as many buckets as entries, a search visits 1.5 of them.
constexpr double kShortChain = 1.6;
// Of the waiting, what must be for objects behind the nodes before a merge comes first.
constexpr double kWorthMerging = 0.3;

// Nodes that are not the user's own, by a part of their type's or their function's name.
struct Container {
  std::vector<std::string_view> marks;
  std::string_view name;
  std::string_view kind;
  std::string_view remedy;
};

const Container* ContainerOf(const Spot& spot) {
  static const auto& kContainers = *new std::vector<Container>{
      {.marks = {"_Hash_node", "std::_Hashtable", "__detail::_Map_base", "__hash_node"},
       .name = "a std::unordered_map or set",
       .kind = "flatten",
       .remedy =
           "Replace it by a hash table that keeps its elements in one array, such as "
           "absl::flat_hash_map or boost::unordered_flat_map. If the keys are small integers, "
           "index a std::vector by them."},
      {.marks = {"_Rb_tree", "__tree_node"},
       .name = "a std::map or set",
       .kind = "flatten",
       .remedy = "If the order of the keys is not needed, replace it by a hash table, such as "
                 "absl::flat_hash_map or std::unordered_map. If it is, take absl::btree_map, or a "
                 "sorted std::vector if it seldom changes."},
      {.marks = {"_List_node", "_Fwd_list_node", "__list_node", "linked_list::Node",
                 "container/list.Element"},
       .name = "a linked list of the standard library",
       .kind = "flatten",
       .remedy = "Replace the list by a vector, or by a deque if it grows at both ends. Hold the "
                 "elements themselves in it, and not pointers to them."},
      {.marks = {"_int_malloc", "_int_free", "malloc_consolidate", "unlink_chunk", "malloc_chunk"},
       .name = "malloc's lists of free blocks",
       .kind = "pool",
       .remedy = "Take the program's many small objects from large blocks, and free those at once. "
                 "`pmukit ibs record -g`, and then `report --callers`, shows who allocates."},
  };
  for (const std::string* const name : {spot.data->type_name, spot.code->function->name}) {
    if (name == nullptr) continue;
    // A template's arguments may name a container that it does not wait for.
    const std::string_view head = std::string_view(*name).substr(0, name->find('<'));
    for (const Container& container : kContainers) {
      const auto is_in_name = [&](std::string_view mark) { return absl::StrContains(head, mark); };
      if (std::ranges::any_of(container.marks, is_in_name)) return &container;
    }
  }
  return nullptr;
}

// The members that point to more of their own type.
std::vector<std::string> LinksOf(const DataType& record) {
  std::vector<std::string> links;
  for (const DataType::Member& member : record.members) {
    const std::string& type = member.type_name;
    // As C, Go and Rust write it. The last has such as Option<Box<Node, Global>>.
    const bool is_link = type == record.name + "*" || type == "*" + record.name ||
                         (record.origin.is_rust && member.size == 8 &&
                          (type.ends_with(" " + record.name) ||
                           absl::StrContains(type, absl::StrCat("<", record.name, ",")) ||
                           absl::StrContains(type, absl::StrCat("<", record.name, ">"))));
    if (is_link) links.push_back(member.name);
  }
  return links;
}

class ChainDoctor {
 public:
  explicit ChainDoctor(const Trouble& trouble) : trouble_(trouble) {
    const auto walks = [](const Spot* spot) { return spot->course.kind == Kind::kLinks; };
    if (const auto found = std::ranges::find_if(trouble.spots, walks);
        found != trouble.spots.end()) {
      walker_ = *found;
    }
    for (const uint64_t link : chain().links) {
      const Access access = walker_->AccessAt(link);
      if (node_ == nullptr && access.type != nullptr && access.type->has_members())
        node_ = access.type;
      const std::string& name = access.member.text.empty() ? access.array : access.member.text;
      if (!name.empty() && std::ranges::count(links_, name) == 0) links_.push_back(name);
    }
    if (node_ == nullptr && walker_->course.feeders.empty()) node_ = walker_->record();
    if (links_.empty() && node_ != nullptr) links_ = LinksOf(*node_);
    for (const Spot* const spot : trouble.spots) {
      // A compiler may have unrolled the walk, so that one node hangs from another.
      const bool is_node =
          spot->course.feeders.empty() ||
          (node_ != nullptr && spot->record() != nullptr && spot->record()->name == node_->name);
      if (is_node && on_node_ == nullptr) on_node_ = spot;
      if (is_node || !walks(spot)) continue;
      if (behind_ == nullptr) behind_ = spot;
      cost_behind_ += spot->cost;
    }
  }

  Diagnosis Run() && {
    const Container* container = nullptr;
    for (const Spot* const spot : trouble_.spots)
      container = container ? container : ContainerOf(*spot);
    if (container != nullptr) {
      diagnosis_.evidence = Evidence(absl::StrCat("the nodes of ", container->name));
      Add(container->kind, std::string(container->remedy));
    } else if (chain().forks || (chain().links.empty() && links_.size() > 1)) {
      OfTree();
    } else if (chain().starts_in_table) {
      OfTable();
    } else {
      OfList();
    }
    if (behind_ != nullptr && (container == nullptr || container->kind != "pool"))
      Merge(container == nullptr && !chain().starts_in_table);
    if (container == nullptr && node_ != nullptr && on_node_ != nullptr && !on_node_->is_in_order &&
        ArrayOf(*on_node_).empty())
      Pool();
    return std::move(diagnosis_);
  }

 private:
  const Course::Chain& chain() const { return walker_->course.chain; }
  void Add(std::string_view kind, std::string message) {
    diagnosis_.remedies.push_back({kind, std::move(message)});
  }

  std::string Nodes() const { return node_ != nullptr ? Code(node_->name) + " nodes" : "nodes"; }
  std::string Links() const { return links_.empty() ? "the links" : Listed(links_); }

  std::string Evidence(std::string_view nodes) const {
    return absl::StrCat(
        "It goes through ", nodes, on_node_ != nullptr ? RangeInWords(trouble_, *on_node_) : "",
        ". Each address is loaded from the node before, so no miss can overlap the next.");
  }

  void OfList() {
    diagnosis_.evidence = Evidence(absl::StrCat("a list of ", Nodes(), " by ", Links()));
    if (const std::string array = on_node_ != nullptr ? ArrayOf(*on_node_) : ""; !array.empty()) {
      return Add("flatten", absl::StrCat("Renumber the elements of ", Code(array),
                                         " in the order of the walk, so that each is followed by "
                                         "its neighbour, and then go through them by index."));
    }
    Add("flatten",
        absl::StrCat(
            "Keep the ", Nodes(),
            " in an array, in the order of the walk, and go through it by index in place of "
            "following ",
            Links(), ".",
            chain().only_walks ? " This loop only steps along the list. With an array, even one of "
                                 "pointers to the "
                                 "nodes, go straight to the element or the length that it looks "
                                 "for, and drop the loop."
            : chain().may_stop_early
                ? " If the loop searches by a key, a hash table on that key spares it altogether."
                : ""));
  }

  void OfTree() {
    diagnosis_.evidence = Evidence(absl::StrCat("a tree of ", Nodes(), " by ", Links()));
    if (chain().is_recursive) {
      return Add("flatten",
                 absl::StrCat("Keep the ", Nodes(), " in one array, in the order in which ",
                              Code(*walker_->code->function->name),
                              " visits them. If it visits them all, loop over that array in place "
                              "of the recursion."));
    }
    Add("flatten",
        absl::StrCat("Replace the tree of ", Nodes(),
                     " by a hash table if the order of its keys is not needed, and otherwise by a "
                     "sorted array or a B-tree, which have many keys in a cache line."));
    Add("sort",
        "Do the look-ups in batches, sorted by key, so that each finds in the cache the way that "
        "the last one took.");
  }

  void OfTable() {
    const std::optional<double> length = Length();
    diagnosis_.evidence =
        Evidence(absl::StrCat("a hash table's chains of ", Nodes(), " by ", Links()));
    if (length && trouble_.waiting->ibs != nullptr) {
      absl::StrAppendFormat(&diagnosis_.evidence, " A look-up visits about %.1f nodes.", *length);
    }
    const std::string table =
        chain().lead_in.empty() ? "" : walker_->AccessAt(chain().lead_in.back()).array;
    Add("flatten", absl::StrCat("Use open addressing: keep the entries in the table's own array, "
                                "with at most half of it full, and on a "
                                "collision try the next element in place of following ",
                                Links(), "."));
    if (length && *length < kShortChain) return;
    diagnosis_.remedies.insert(
        diagnosis_.remedies.begin(),
        {"shorten", absl::StrCat("Give ", table.empty() ? "the table" : Code(table),
                                 " more buckets: at least as many as it has entries. If it has so "
                                 "many already, mend the hash "
                                 "function, which puts too many keys in one bucket.")});
  }

  // IBS counts how often each load runs. A clock tells only how long they take, which gives too
  // much if the buckets are in the cache.
  std::optional<double> Length() const {
    if (chain().lead_in.empty()) return std::nullopt;
    const CodeUses* const ibs = trouble_.waiting->ibs;
    const auto weight_at = [&](uint64_t offset) {
      const CodeUses& uses = ibs != nullptr ? *ibs : *trouble_.waiting->ranking;
      const auto found = uses.sampled.find({walker_->module, offset});
      return found != uses.sampled.end() ? static_cast<double>(found->second.weight) : 0;
    };
    double walk = 0;
    for (const Spot* const spot : trouble_.spots) {
      if (spot->course.kind != Kind::kLinks || spot->course.chain.links != chain().links) continue;
      walk = ibs != nullptr ? std::max(walk, weight_at(spot->offset)) : walk + spot->cost;
    }
    return Share(walk, weight_at(chain().lead_in.back()));
  }

  void Merge(bool may_be_best) {
    const Access pointer = behind_->AccessAt(behind_->course.feeders.front());
    const std::string object =
        behind_->data->type_name != nullptr ? Code(*behind_->data->type_name) : "object";
    const std::string member =
        pointer.member.text.empty() ? "a pointer" : Code(pointer.member.text);
    const double share = cost_behind_ / trouble_.cost;
    if (share < kWorthMerging / 3) return;
    absl::StrAppendFormat(&diagnosis_.evidence,
                          " %.0f%% of this waiting is for the %s that %s in each node leads to.",
                          100 * share, object, member);
    Add("merge",
        absl::StrCat("Make the node and its ", object, " one object: put the ", object,
                     " itself in ", node_ != nullptr ? Code(node_->name) : "the node",
                     " in place of ", member, ", or move ", Links(), " into the ", object, "."));
    if (may_be_best && share >= kWorthMerging)
      std::ranges::rotate(diagnosis_.remedies, diagnosis_.remedies.end() - 1);
  }

  void Pool() {
    const std::string* const line = trouble_.lead().data->allocation_line();
    Add("pool",
        absl::StrCat("If the links must stay, take the ", Nodes(),
                     line != nullptr ? " of " + *line : "",
                     " from large blocks, so that those which follow one another lie side by side. "
                     "That helps only if they are made in about the order of the walk."));
  }

  const Trouble& trouble_;
  const Spot* walker_ = &trouble_.lead();  // The costliest whose code shows the chain.
  const Spot* on_node_ = nullptr;          // The costliest that waits for a node itself.
  const Spot* behind_ = nullptr;           // The costliest that waits for what a node points to.
  double cost_behind_ = 0;
  const DataType* node_ = nullptr;
  std::vector<std::string> links_;
  Diagnosis diagnosis_;
};

}  // namespace

bool IsChain(const Spot& spot) {
  if (spot.course.kind == Kind::kLinks || ContainerOf(spot) != nullptr) return true;
  // The walk is in a caller that is not known.
  return spot.course.kind == Kind::kPassed && spot.record() != nullptr &&
         spot.data->array == nullptr && !LinksOf(*spot.record()).empty();
}

Diagnosis DiagnoseChain(const Trouble& trouble) { return ChainDoctor(trouble).Run(); }

}  // namespace pmukit::ibs::internal
