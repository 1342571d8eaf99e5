#include "orchestrator/schedule/unit.h"

#include "orchestrator/schedule/trial_work.h"
#include "orchestrator/schedule/unit_work.h"
#include "proto/base/text.h"

namespace testd {

Unit::Unit(SuitePass& pass, Lease lease, PlayOrder place)
    : order(std::move(place)),
      spawned(lease.namesDigest),
      pass_(pass),
      lease_(std::move(lease)),
      isFile_(!spawned) {
  if (plays()) {
    work_ = std::make_unique<PlayWork>(pass, lease_, order.scene);
  } else {
    work_ = isFile_ ? std::make_unique<FileWork>(pass, lease_) : std::make_unique<GroupWork>(pass, lease_);
  }
}

Unit::Unit(SuitePass& pass, Lease lease, PlayOrder place, std::function<void(explore::TrialResult)> deliver)
    : order(std::move(place)),
      spawned(true),
      pass_(pass),
      lease_(std::move(lease)),
      isFile_(false),
      isTrial_(true),
      work_(std::make_unique<TrialWork>(pass, lease_, std::move(deliver))) {}

Unit::~Unit() = default;

Lease Unit::nextLease(LeaseId id) {
  work_->beginTry();
  lease_.id = id;
  return lease_;
}

void Unit::declare(Declared part) { work_->declare(std::move(part)); }
void Unit::start(const Started& started, const std::string& player) { work_->start(started, player); }
void Unit::finish(Finished finished, const std::string& player) {
  work_->finish(std::move(finished), player);
}
void Unit::trace(Traced traced) { work_->trace(std::move(traced)); }
void Unit::note(Noted noted) { work_->note(std::move(noted)); }
void Unit::lose(const Death& death, const std::string& player) { work_->lose(death, player); }
bool Unit::close(const std::string& player) { return work_->close(player); }
bool Unit::worthRetrying() const { return !work_->results.exhausted; }
size_t Unit::outstanding() const { return work_->outstanding(); }
const std::string& Unit::avoids() const { return work_->avoids(); }
const std::vector<Declaration>& Unit::declared() const { return work_->tests(); }

void Unit::warn(Warned warned) const {
  if (warned.name.empty()) return pass_.events.add(WarningRecord{"", "", std::move(warned.message)});
  if (!isTrial_) work_->results.warn(warned.name, std::move(warned.message));
}

std::vector<std::unique_ptr<Unit>> Unit::spawn() {
  spawned = true;
  return dynamic_cast<FileWork&>(*work_).spawn(order);
}

std::string Unit::key() const {
  const std::string part = plays() ? "play " + lease_.test : isFile_ ? "file" : "group " + labelText(needs());
  return validUtf8(lease_.file + '\0' + pass_.variant.suffix + '\0' + part);
}

UnitFinished Unit::settlement() const {
  UnitFinished finished = isFile_ ? dynamic_cast<const FileWork&>(*work_).counts() : UnitFinished();
  finished.unit = key();
  return finished;
}

}  // namespace testd
