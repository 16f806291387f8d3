#ifndef PMUKIT_COMMON_DOCUMENT_DOCUMENT_H_
#define PMUKIT_COMMON_DOCUMENT_DOCUMENT_H_

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/common/document/chart.h"
#include "pmukit/common/document/table.h"

// What a command says. It knows no format: writer.h and common/web/page.h write it. JSON and CSV
// have what has a key, and people see what has a label or a heading, and all prose.
namespace pmukit::internal {

// A single value. In JSON, the key "a.b" puts it inside the object "a".
struct Fact {
  std::string key;
  std::string label;
  Cell value;
  std::string unit = {};  // For people.
};
using Facts = std::vector<Fact>;

struct Phrase {
  enum class Style : uint8_t { kPlain, kStrong, kCode };

  std::string text;
  Style style = Style::kPlain;
  std::string link = {};  // The id that it leads to.
};

// Prose, which is wrapped to fit.
struct Paragraph {
  enum class Kind : uint8_t {
    kPlain,
    kWarning,
    kItem,
    kContents,
    kLead,     // A page's answer, whose strong phrase is its figure.
    kCommand,  // One that the reader can copy.
    kChoices,  // Each phrase is a button.
  };

  std::vector<Phrase> phrases;
  Kind kind = Kind::kPlain;
};
Paragraph Prose(std::string text);
Paragraph Warning(std::string text);

// Lines that stay as they are.
struct Preformatted {
  std::vector<std::string> lines;
  bool is_attached = false;  // In text, no empty line comes before them.
};
// For text that a caller gave, or that is in another language.
Preformatted Verbatim(std::string_view text);

// A part of a page that a script draws, from files that pmukit_embed built in.
struct Widget {
  // The script finds the data as JSON in the element "NAME-data".
  std::string_view name;
  std::string_view html;
  std::string_view css;
  std::string_view script;
  Facts facts = {};
  std::vector<Table> tables = {};
  // Ids, which the data has under "links" as those of the page's elements, or "" if it lacks one.
  std::vector<std::string> links = {};
};

struct Section;
using Part =
    std::variant<Facts, Table, Paragraph, Preformatted, Plot, BarPairs, Strips, Widget, Section>;

// It means nothing to JSON and CSV, which see its parts as the document's own.
struct Section {
  enum class Layout : uint8_t {
    kPlain,
    kSideBySide,
    kAsText,  // A page shows it as a terminal does.
    kPanel,   // A page sets it off in a box.
    kTiles,   // A page shows its facts side by side.
    // A click on its heading opens or closes it, and so does a link into it.
    kClosed,
    kOpen,
  };

  std::string heading = {};
  std::vector<Part> parts = {};
  std::string id = {};
  Layout layout = Layout::kPlain;
  std::string aside = {};  // On a page, it stands beside the heading of a kClosed or kOpen one.
};

struct Document {
  Facts facts = {};  // They come first.
  std::vector<Part> parts = {};
  // CSV holds one table: the one with this key, the inner rows of "table.column", or a table of its
  // own. Without any, it holds `facts` as one row.
  std::variant<std::string, Table> csv = {};
  // They end JSON, and open a page. Beside text and CSV, the caller must show them.
  std::vector<std::string> warnings = {};
  std::string title = {};       // Of a page.
  bool shortens_names = false;  // In text, as for a terminal.
};

// Its facts and then its parts, for a place in another document.
Section AsSection(Document document, std::string heading = "");

// Visits `parts` in order, and after each section those in it.
void ForEachPart(const std::vector<Part>& parts, absl::FunctionRef<void(const Part&)> visit);

// The id of a thing with these names. An id is any text; if it holds only letters, digits and '-',
// it is that of the page's element too. A link to an id that the page lacks leads to the id without
// its last name, as from a member to its type, or else nowhere. A link that starts with '?' is
// no id, but the query of another page of the same server.
std::string MakeId(std::initializer_list<std::string_view> names);
inline constexpr char kBetweenNamesOfId = '\0';

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_DOCUMENT_H_
