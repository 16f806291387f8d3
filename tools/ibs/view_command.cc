#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/http/local_server.h"
#include "pmukit/ibs/view/viewer.h"
#include "pmukit/tools/cli/child.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"

namespace pmukit::cli {
namespace {

constexpr uint64_t kUsualTop = 100;
constexpr auto kLongestBrowserStart = std::chrono::seconds(30);

// Other users can read a program's arguments, so the browser does not get the secret.
absl::Status OpenBrowser(internal::LocalServer& server, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(const std::string address,
                          server.Invite(kLongestBrowserStart, geteuid()));
  const char* const chosen = std::getenv("BROWSER");
  const absl::Status status =
      StartApart({chosen != nullptr && *chosen != '\0' ? chosen : "xdg-open", address});
  if (!status.ok()) {
    console.Warn({absl::StrCat("no browser could be started (", status.message(),
                               "); open the address yourself")});
  }
  return absl::OkStatus();
}

class ViewCommand final : public Command {
  void Declare(Arguments& arguments) override {
    inputs_.captures.DeclareMany(arguments);
    arguments.Add({"--port", "The port on 127.0.0.1 (default: any that is free)", "N"}, port_);
    arguments.Add({"--no-browser", "Only print the address"}, opens_no_browser_);
    arguments.Add({"--top", "Groups that a table shows at first, or 0 for all (default: 100)", "N"},
                  top_);
    sources_.Declare(arguments);
    inputs_.selection.Declare(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  bool has_result() const override { return false; }

  absl::Status Load(Console& console) {
    PMUKIT_ASSIGN_OR_RETURN(ibs::Selection selection, inputs_.selection.Parse());
    selection.jobs = inputs_.captures.jobs();
    // Every sample stays in memory anyway, so sorting need not use the disk.
    const auto open = [&](size_t i) {
      return inputs_.captures.Open(console, {.sort_memory = SIZE_MAX}, i);
    };
    PMUKIT_ASSIGN_OR_RETURN(ibs::Capture first, open(0));
    viewer_.emplace(ibs::internal::Viewer::Options{
        .selection = std::move(selection),
        .reach = {.tells_of_data = inputs_.NeedsData(first),
                  .has_heap_logs = inputs_.HasHeapLogs()},
        .top = top_ == 0 ? SIZE_MAX : top_.value_or(kUsualTop),
        .sources = sources_.Open(),
        .given = inputs_.selection.Choices(),
        .filter_of = [this](const auto& choices) { return inputs_.selection.FilterWith(choices); },
        .command_line = inputs_.CommandLine()});
    PMUKIT_RETURN_IF_ERROR(viewer_->Add(std::move(first)));
    for (size_t i = 1; i < inputs_.captures.paths().size(); ++i) {
      PMUKIT_ASSIGN_OR_RETURN(ibs::Capture capture, open(i));
      PMUKIT_RETURN_IF_ERROR(viewer_->Add(std::move(capture)));
    }
    PMUKIT_ASSIGN_OR_RETURN(const ibs::Analysis* const whole, viewer_->Prepare());
    PMUKIT_RETURN_IF_ERROR(inputs_.Finish({whole, 1}, console));
    ibs::PageText text = inputs_.PageTextOf("", console);
    text.filters = inputs_.selection.FixedFilters();
    viewer_->SetText(std::move(text));
    return absl::OkStatus();
  }

  absl::Status Run(Console& console) override {
    if (port_ > UINT16_MAX) return WrongUsage("--port must be at most 65535");
    PMUKIT_ASSIGN_OR_RETURN(const std::unique_ptr<internal::LocalServer> server,
                            internal::LocalServer::Open(port_.value_or(0)));
    PMUKIT_RETURN_IF_ERROR(Load(console));
    console.EndProgress();

    // The server's threads inherit the mask, so these signals wait for this one.
    sigset_t endings;
    sigemptyset(&endings);
    for (const int number : {SIGINT, SIGTERM}) sigaddset(&endings, number);
    pthread_sigmask(SIG_BLOCK, &endings, nullptr);
    server->Start(
        [this](const internal::HttpRequest& request) { return viewer_->Answer(request); });
    PMUKIT_RETURN_IF_ERROR(console.Write(server->address() + "\n"));
    if (!opens_no_browser_) PMUKIT_RETURN_IF_ERROR(OpenBrowser(*server, console));
    int received = 0;
    sigwait(&endings, &received);
    // A second one need not wait for a page that is being made.
    pthread_sigmask(SIG_UNBLOCK, &endings, nullptr);
    return absl::OkStatus();
  }

  AnalysisArguments inputs_;
  SourceArguments sources_;
  std::optional<uint64_t> port_;
  std::optional<uint64_t> top_;
  bool opens_no_browser_ = false;
  std::optional<ibs::internal::Viewer> viewer_;
};

}  // namespace

Verb IbsViewVerb() {
  return {"view", "Serve a page on which a click narrows the report, until Ctrl-C", "perf.data",
          std::make_shared<ViewCommand>()};
}

}  // namespace pmukit::cli
