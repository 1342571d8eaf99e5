"""The calls for the GUI, for gestures, and for the store and the ads. See areas.py."""
from calls import WAIT, Area, lines, methods

#: Each makes the widget <widget>, unless that id is taken.
CREATE = lines(
    """
    return S.f:createLabel(<widget>, <font>, <words>, <point>, "", <layer>, true) ~= nil
    return S.f:createButton(<widget>, "button", <font>, <caption>, <point>, 4, <size>, "", <layer>, false, 0) ~= nil
    return S.f:createDecorWidget(<widget>, <sprite>, <point>, <size>, "", <layer>) ~= nil
    return S.f:createCheckBox(<widget>, "checkbox", 9, <words>, <point>, 4, <size>, "", <layer>, false) ~= nil
    return S.f:createCheckBox(<widget>, "panel", <font>, <words>, <point>, 4, <size>, "", <layer>, true) ~= nil
    return S.f:createTextEntry(<widget>, "panel", 9, "", <point>, <size>, "", <layer>, <count>) ~= nil
    return S.f:createScrollView(<widget>, <point>, <size>, "", <layer>) ~= nil
    """
)
OPEN = ("M.openGui(S)",)
SEE = ["t.waitFrames(1); return M.rects(S)", "return M.rects(S)"] * 2

LAYOUT = (
    CREATE
    + SEE * 3
    + methods(
        "S.w(<widget>)",
        """
        setAnchorPreset(<anchor>); setAnchors(<part>, <part>, <part>, <part>); setPivot(<part>, <part>)
        setOffsets(<pixels>, <pixels>, <pixels>, <pixels>); setAnchoredPosition(<pixels>, <pixels>)
        setSizeDelta(<pixels>, <pixels>); setLayoutGroup(<flow>); setGroupPadding(<pixels>, 2, <pixels>, 7)
        setGroupSpacing(<pixels>, <pixels>); setChildAlignment(<align>); setChildForceExpand(<bool>)
        setGridCellSize(<pixels>, <pixels>); setGridConstraint(<grid>, <count>); setContentSizeFit(<fit>, <fit>)
        setPosition(<pixels>, <pixels>); setSize(<pixels>, <pixels>); centerHorizontal(); setWrap(<bool>)
        setText(<words>); setTextScale(<zoom>); setFontIndex(<font>); setTextMarkup(<bool>)
        hasTextStyle()
        """,
    )
    + methods('S.w("e")', "setScroll(-<pixels>); getMaxScroll(); getScroll()")
    + ['S.w(<child>):setParent(S.w("a"))', 'S.w("a"):setParent(S.w("e") or nil)', 'S.w("c"):setParent(S.w("b"))'] * 2
    + lines(
        """
        S.gui:setDesignResolution(<design>, <design>, <part>); return S.gui:getLayoutScale()
        S.gui:setLayoutMatchMode(<count>); return S.gui:getLayoutScale()
        return S.gui:isPointOverWidget(<point>), S.gui:destroyWidget(<widget>)
        """
    )
)

CONTROLS = (
    WAIT
    + methods('S.w("menu")', "setItemsString(<items>); selectItemIndex(<count>, <bool>); getSelectedItemIndex()")
    + methods('S.w("drop")', "setItemsString(<items>); selectIndex(<count>); getSelectedItem(); getCaption()")
    + methods("S.w(<box>)", "setChecked(<bool>, <bool>); toggle(<bool>); isChecked()")
    + methods(
        "S.group", "addMember(S.w(<box>)); setSelected(<int>); getSelected(); setAllowNone(<bool>); pollChanged()"
    )
    + methods("S.tabs", 'addTab(<box>, "a"); setSelected(<int>); getSelected(); pollChanged(); getTabCount()')
    + methods(
        'S.w("entry")',
        """
        setText(<caption>); getText(); setMaxLength(<count>); setMultiline(<bool>); getLineCount()
        getFirstVisibleLine(); setTextScale(<zoom>); setSize(<pixels>, <pixels>)
        """,
    )
    + methods(
        'S.w("list")',
        """
        addItem(<words>); addItem("row"); removeItem("list.item." .. <count>); clear(); setVirtualized(<bool>)
        setItemHeight(<pixels>); setScroll(-<pixels>); setAnchorPreset("topleft")
        """,
    )
    + lines(
        """
        t.waitFrames(2); local l = S.w("list"); return l:getScroll(), l:getMaxScroll(), l:getMaterializedCount()
        t.waitFrames(2); return rect(S.w("list.content")), rect(S.w(S.w("list"):getItemId(1)))
        t.waitFrames(2); return S.log, S.w("a"):getGroupAlpha()
        """
    )
)

SCREENS = (
    WAIT
    + SEE
    + methods(
        "S.gui",
        """
        showModal(<modal>, <bool>); dismissModal(<modal>); dismissTopModal(); dismissAllModals(); getModalCount()
        getTopModalId(); getModalContentZ(<modal>); registerModalWidget(<modal>, <widget>)
        """,
    )
    + methods(
        "S.w(<widget>)", "setTransition(<transition>); getEffectiveAlpha(); getRenderScaleX(); setGroupAlpha(<num>)"
    )
    + lines(
        """
        screens.push(<screen>)
        screens.replace(<screen>)
        return screens.pop(), screens.current(), screens.depth()
        screens.clear()
        S.f:loadLayout(<screen>)
        return guitween.show(<widget>)
        return guitween.hide(<widget>)
        guitween.stop(<widget>)
        return S.keep(guitween.move(<widget>, <pixels>, <pixels>, <time>))
        return S.keep(guitween.size(<widget>, <pixels>, <pixels>, <time>))
        local id = S.gui:showConfirm(<words>, "m", "y", "n"); return rect(S.w(id .. ".yes")), rect(S.w(id .. ".no"))
        return S.log
        """
    )
)

#: A desktop's GUI hears only the first finger, so the others are tried without a GUI.
GESTURES = (
    lines(
        """
    t.touch(<spot>, <frames>)
    t.click(<spot>)
    t.click(<control>)
    t.touch(<control>)
    t.drag(<spot>, <spot>, <frames>)
    t.mouseDown(<spot>, "right")
    t.mouseMove(<spot>)
    t.mouseUp("right")
    t.tap(<edit>)
    S.w(<control>):setEnabled(<bool!>)
    S.w(<control>):getLayer():setVisible(<bool!>)
    return t.visible(<control>), t.visible("drop.menu.opt1")
    """
    )
    + ["return M.controlStates(S)", "return S.log"] * 4
)

FINGERS = (
    lines(
        """
    t.touch(<spot>, <frames>)
    t.drag(<spot>, <spot>, <frames>)
    t.pinch({ 200, 100 }, 20, 150, <frames>)
    t.fingerDown(<spot>, <finger>)
    t.fingerMove(<spot>, <finger>)
    t.fingerUp(<finger>)
    t.mouseDown(<spot>, <mouse>)
    t.mouseUp(<mouse>)
    t.padTap(<pad>, <frames>)
    t.padDown(<pad>)
    t.padUp(<pad>)
    """
    )
    + ["return S.log"] * 3
)

MONEY = (
    WAIT * 2
    + ["return S.log, store.pending()"] * 4
    + lines(
        """
        return store.products(S.note), store.isAvailable()
        return store.purchase(<product>, <callback>)
        return store.purchase(<product>, S.note)
        return store.restore(S.note), store.finish("x")
        return store.owns(<product>), ids(store.entitlements()), store.adFree(), ads.adFree()
        return ads.setConsent(<consent>), ads.init(), ads.isAvailable()
        return ads.load(<format>, "p", S.note), ads.state(<format>, "p")
        ads.load(<format>, "p", S.note); ads.load(<format>, "p", S.note); t.waitFrames(3)
        return ads.show(<format>, "p", S.note), ads.isTakeover()
        return ads.show(<format>, "p", S.note), ads.isReady(<format>, "p")
        return ads.hideBanner()
        return ads.bannerVisible(), ads.bannerSize(), ads.bannerPosition()
        return cvar.set("ads.sim", <outcome>)
        return cvar.set("ads.sim", <outcome>)
        """
    )
)

TREE = (
    *OPEN,
    'S.f:createDecorWidget("a", "panel", <point>, <size>, "", 0)',
    'S.f:createLabel("b", <font>, <words>, <point>, "", 0, true)',
    'S.f:createScrollView("e", <point>, <size>, "", 0)',
    CREATE[1].replace("<widget>", '"c"'),
    'S.w("b"):setParent(S.w("a")); S.w("a"):setLayoutGroup(<flow>)',
)
PANEL = (*OPEN, "M.addControls(S)")

GUI_AREAS = {
    "layout": Area("plain", LAYOUT, TREE),
    "controls": Area("plain", CONTROLS, PANEL),
    "screens": Area("plain", SCREENS, (*OPEN, 'screens.push("mixed.oui")')),
    "gestures": Area("plain", GESTURES, PANEL, needs_guest=True),
    "fingers": Area("plain", FINGERS, ("M.watchInput(S)",), needs_guest=True),
    "money": Area("plain", MONEY, ("return ads.setConsent(<consent>), ads.init()",), needs_guest=True),
}
