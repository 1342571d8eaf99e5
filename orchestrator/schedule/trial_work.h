#pragma once

#include "orchestrator/explore/trials.h"
#include "orchestrator/schedule/unit_work.h"

namespace testd {

/// A lease of the explorer's. It records no result, and hands all that its player reported to `deliver`.
class TrialWork final : public UnitWork {
 public:
  TrialWork(SuitePass& pass, Lease& lease, explore::Trials::Handler deliver);

  void beginTry() override;
  void declare(Declared part) override;
  void finish(Finished&& finished, const std::string& player) override;
  void note(Noted noted) override;
  void lose(const Death& death, const std::string& player) override;
  bool close(const std::string& player) override;
  [[nodiscard]] size_t outstanding() const override { return 0; }

 private:
  explore::Trials::Handler deliver_;
  explore::TrialResult result_;
  bool hasVerdict_ = false;
  uint32_t losses_ = 0;
};

}  // namespace testd
